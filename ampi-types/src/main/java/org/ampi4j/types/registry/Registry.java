package org.ampi4j.types.registry;

import java.util.HashSet;
import java.util.Set;
import org.ampi4j.types.Datatype;

/**
 * The derived types that one rank has committed. Freeing a type only stops new calls from using it:
 * calls under way and tapes keep what they refer to.
 */
public final class Registry {
  private final Set<Datatype> committed = new HashSet<>();

  /** A registry with only the predefined types. */
  public Registry() {}

  /** Lets calls use {@code type}. Committing it again does nothing. */
  public void commit(Datatype type) {
    if (type.isDerived()) {
      committed.add(type);
      committed.add(type.passive());
    }
  }

  /**
   * Undoes {@link #commit}.
   *
   * @throws IllegalArgumentException if the type is predefined or not committed
   */
  public void free(Datatype type) {
    if (!committed.remove(type)) {
      throw new IllegalArgumentException(
          "cannot free the type %s: it is %s"
              .formatted(type, type.isDerived() ? "not committed" : "predefined"));
    }
    committed.remove(type.passive());
  }

  /** Whether calls may use {@code type}. */
  public boolean isUsable(Datatype type) {
    return !type.isDerived() || committed.contains(type);
  }
}
