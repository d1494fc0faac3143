package org.ampi4j.core;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.ampi4j.transport.Settings;
import org.ampi4j.types.AmpiException;
import org.jspecify.annotations.Nullable;

/** Stops a rank at the first number that is NaN or infinite, and names the line that made it. */
public final class NanCheck {
  private static final String SETTING = "ampi.debug.nan";
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|jdk)\\..*|org\\.ampi4j\\.((core|kernel|tape|forward|reverse|tangent|types|transport)\\..*|[^.]*)");

  private final int rank;
  private final Map<String, String> sites = new HashMap<>();

  /** The record whose reverse is under way. */
  private String reversing = "";

  private NanCheck(int rank) {
    this.rank = rank;
  }

  /** A rank's check, if the user has asked for it. */
  public static @Nullable NanCheck ifWanted(int rank) {
    String value = Settings.get(SETTING).orElse("0").strip().toLowerCase(Locale.ROOT);
    if (!Set.of("0", "1", "false", "true").contains(value)) {
      throw new AmpiException(
          "%s is \"%s\": give 1 or true, or 0 or false".formatted(Settings.names(SETTING), value));
    }
    return Set.of("1", "true").contains(value) ? new NanCheck(rank) : null;
  }

  /** The call by which the program entered the library, and its line. */
  public String site() {
    String site =
        StackWalker.getInstance()
            .walk(
                frames -> {
                  String call = "a call";
                  for (var each = frames.iterator(); each.hasNext(); ) {
                    StackWalker.StackFrame frame = each.next();
                    String type = frame.getClassName();
                    if (!LIBRARY.matcher(type).matches()) {
                      return "%s at %s:%d"
                          .formatted(call, frame.getFileName(), frame.getLineNumber());
                    }
                    call = type.startsWith("org.") ? frame.getMethodName() : call;
                  }
                  return call;
                });
    return sites.computeIfAbsent(site, _ -> site);
  }

  /** Checks what the present call has made: a "value" or a "tangent". */
  public void made(String what, double number) {
    if (!Double.isFinite(number)) {
      throw found(site(), what, number);
    }
  }

  /** Checks the values and tangents that the present call has written to some cells. */
  public void made(Contents contents, Strip cells, int tangents) {
    cells.forEachCell(
        (cell, _) -> {
          made("value", contents.values().read(0).getAtIndex(JAVA_DOUBLE, cell));
          for (int lane = 0; lane < tangents && contents.isActive(); lane++) {
            made("tangent", contents.tangents().read(lane).getAtIndex(JAVA_DOUBLE, cell));
          }
        });
  }

  void reversing(String site) {
    reversing = site;
  }

  void adjoint(double number) {
    if (!Double.isFinite(number)) {
      throw found("the reverse of " + reversing, "adjoint", number);
    }
  }

  void adjoints(Planes planes) {
    for (int lane = 0; lane < planes.lanes(); lane++) {
      MemorySegment plane = planes.read(lane);
      for (long cell = 0; cell < plane.byteSize() / Double.BYTES; cell++) {
        adjoint(plane.getAtIndex(JAVA_DOUBLE, cell));
      }
    }
  }

  private AmpiException found(String site, String what, double number) {
    return new AmpiException("on rank %d, %s gives the %s %s".formatted(rank, site, what, number));
  }
}
