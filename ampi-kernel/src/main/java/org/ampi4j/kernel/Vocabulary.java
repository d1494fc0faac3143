package org.ampi4j.kernel;

import java.lang.reflect.Executable;
import org.jspecify.annotations.Nullable;

/** What the compiler must know about the caller's array types. */
public interface Vocabulary {
  /** What a call means inside a body. */
  enum Role {
    /** Reads the receiver's cell at the int arguments. */
    READ,
    /** Stores the last argument in the receiver's cell. */
    PUT,
    /** Adds the last argument to the receiver's cell. */
    ADD,
    /** Has no effect, and gives the same answer throughout a kernel: it is called once. */
    QUERY,
    /** Must not be called in a body. */
    FORBIDDEN,
    /** Is compiled from its bytecode. */
    ORDINARY
  }

  /** The meaning of a method or constructor. */
  Role role(Executable callee);

  /** Where an array's cells lie; for an array with an index list, what the list points into. */
  Shape shape(Object array);

  /** What the array shares with every array that may have cells in common with it. */
  Object storage(Object array);

  /** The list through which a one-dimensional array's indices go, if it has one. */
  int @Nullable [] indexList(Object array);
}
