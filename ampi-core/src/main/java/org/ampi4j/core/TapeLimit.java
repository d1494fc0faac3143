package org.ampi4j.core;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ampi4j.transport.Endpoint;
import org.ampi4j.transport.Settings;
import org.ampi4j.types.AmpiException;

/** The most memory that one rank's tape may take. */
public final class TapeLimit {
  private static final String SETTING = "ampi.tape.limit";
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,15}(?:\\.[0-9]+)?) *(?:([KMGT])I?)?B?");

  /** The rest is for the program's arrays, their adjoints and the JVM. */
  private static final double DEFAULT_SHARE = 0.6;

  /** Asking for the host's memory is slow, so it waits until its ranks' tapes may be this large. */
  private static final long MODEST = 256 << 20;

  private final int rank;
  private final int ranksOnHost;
  private long limit;
  private boolean settled;

  public TapeLimit(Endpoint endpoint) {
    rank = endpoint.world().rank();
    ranksOnHost = endpoint.ranksOnHost();
    settled = Settings.get(SETTING).isPresent();
    limit = Settings.get(SETTING).map(TapeLimit::parse).orElse(MODEST / ranksOnHost);
  }

  private static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new AmpiException(
          "%s is \"%s\": give bytes, such as 800M or 2.5G, or 0 for no limit"
              .formatted(Settings.names(SETTING), text));
    }
    int power = size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2));
    long bytes = (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
    return bytes == 0 ? Long.MAX_VALUE : bytes;
  }

  /** Throws if a tape of this size is too large. */
  void require(long bytes) {
    if (bytes > limit) {
      passed(bytes);
    }
  }

  private void passed(long bytes) {
    if (!settled) {
      settled = true;
      long host =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      limit = (long) (DEFAULT_SHARE * host / ranksOnHost);
    }
    if (bytes > limit) {
      throw new AmpiException(
          "the tape of rank %d has passed its limit of %d bytes; take checkpoints with TimeLoop, move loops over Real into kernels, or raise %s"
              .formatted(rank, limit, Settings.names(SETTING)));
    }
  }
}
