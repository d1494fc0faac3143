package org.ampi4j.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Which arrays of one call share their storage.
 *
 * @param firsts for each array, the first one with the same storage
 */
record Aliases(List<Integer> firsts) {
  /** One plane of one storage: slots of different regions never overlap. */
  record Region(int storage, Plane plane) {}

  static Aliases among(Vocabulary vocabulary, List<Object> arrays) {
    List<Integer> firsts = new ArrayList<>(arrays.size());
    for (Object array : arrays) {
      int first = 0;
      while (!share(vocabulary, arrays.get(first), array)) {
        first++;
      }
      firsts.add(first);
    }
    return new Aliases(firsts);
  }

  @SuppressWarnings("ReferenceEquality") // Equal numbers are still two cells.
  static boolean share(Vocabulary vocabulary, Object a, Object b) {
    return vocabulary.storage(a) == vocabulary.storage(b);
  }

  int storage(int array) {
    return firsts.get(array);
  }

  /** The arrays with the storage of this one, itself included. */
  BitSet of(int array) {
    BitSet arrays = new BitSet();
    for (int other = 0; other < firsts.size(); other++) {
      arrays.set(other, storage(other) == storage(array));
    }
    return arrays;
  }

  Region region(Node access) {
    return new Region(storage(access.slot().array()), access.slot().plane());
  }
}
