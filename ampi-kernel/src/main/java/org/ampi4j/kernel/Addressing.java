package org.ampi4j.kernel;

import java.util.BitSet;
import java.util.List;

/**
 * What a program may assume about the accesses, by their numbers, in the box that it runs on.
 *
 * @param safe those that are within bounds in every iteration, taken or not
 * @param consecutive the safe ones that step from cell to cell along a row
 * @param packed the arrays whose last axis has a stride of 1
 * @param exposed the arrays that the kernel writes while others may do so too
 * @param strides those of each array, which code can then hold as constants; or else empty
 */
record Addressing(
    BitSet safe, BitSet consecutive, BitSet packed, BitSet exposed, List<List<Long>> strides) {
  Addressing withAnyStrides() {
    return new Addressing(safe, consecutive, packed, exposed, List.of());
  }
}
