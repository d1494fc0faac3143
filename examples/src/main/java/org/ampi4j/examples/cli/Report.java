package org.ampi4j.examples.cli;

import com.google.gson.GsonBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Named results in order, printed as lines of text or as one JSON object. */
public final class Report {
  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Map<String, String> notes = new LinkedHashMap<>();

  /** Adds a number, boolean, string, or a list or map of them. */
  public Report add(String key, Object value) {
    values.put(key, value);
    return this;
  }

  /** Also gives a unit or a remark, which only the text shows. */
  public Report add(String key, Object value, String note) {
    notes.put(key, note);
    return add(key, value);
  }

  /** Keeps the four digits that a timing can bear. */
  public static double rounded(double value) {
    return new BigDecimal(value, new MathContext(4)).doubleValue();
  }

  public String json() {
    return new GsonBuilder().disableHtmlEscaping().create().toJson(values);
  }

  public String text() {
    var lines = new StringJoiner("\n");
    int width = values.keySet().stream().mapToInt(String::length).max().orElse(0) + 2;
    values.forEach(
        (key, value) -> {
          String shown =
              value instanceof Collection<?> items
                  ? String.join(
                      "\n" + " ".repeat(width), items.stream().map(String::valueOf).toList())
                  : value.toString();
          String note = notes.containsKey(key) ? "  " + notes.get(key) : "";
          lines.add(key + " ".repeat(width - key.length()) + shown + note);
        });
    return lines.toString();
  }
}
