package org.ampi4j.transport;

import java.util.Locale;
import java.util.Optional;

/** What the user has set. */
public final class Settings {
  private Settings() {}

  /**
   * The system property, such as {@code ampi.tape.limit}, or else its variable, {@code
   * AMPI_TAPE_LIMIT}. An empty one counts as not set.
   */
  public static Optional<String> get(String property) {
    return Optional.ofNullable(System.getProperty(property))
        .filter(value -> !value.isEmpty())
        .or(() -> Optional.ofNullable(System.getenv(variable(property))))
        .filter(value -> !value.isEmpty());
  }

  /** Both names of a setting, for an error message. */
  public static String names(String property) {
    return property + " or " + variable(property);
  }

  private static String variable(String property) {
    return property.toUpperCase(Locale.ROOT).replace('.', '_');
  }
}
