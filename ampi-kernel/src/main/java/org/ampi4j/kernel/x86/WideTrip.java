package org.ampi4j.kernel.x86;

import java.util.List;

/** With AVX-512, a mask has a register of its own, and arithmetic and stores can obey it. */
final class WideTrip extends Trip {
  private final Value none;
  private final Value all;

  WideTrip(Routine routine) {
    super(routine);
    none = add(Opcode.LOAD_MASK, List.of(), routine.constant(0).address, false);
    all = add(Opcode.LOAD_MASK, List.of(), routine.constant(-1).address, false);
  }

  @Override
  public Value truth(boolean holds) {
    return holds ? all : none;
  }

  @Override
  public Value decide(Value mask, Value ifSet, Value ifClear) {
    if (mask.equals(all)) {
      return ifSet;
    } else if (ifClear.equals(none)) {
      return ifSet.equals(all) ? mask : apply(Opcode.BOTH, mask, ifSet);
    } else if (ifSet.equals(none)) {
      return apply(Opcode.SECOND_ONLY, mask, ifClear);
    }
    return ifSet.equals(all)
        ? apply(Opcode.EITHER, mask, ifClear)
        : apply(Opcode.EITHER, decide(mask, ifSet, none), decide(mask, none, ifClear));
  }

  @Override
  public Value select(Value mask, Value ifSet, Value ifClear) {
    return mask.equals(all) ? ifSet : apply(Opcode.PICK, ifClear, ifSet, mask);
  }

  @Override
  public Value addIf(Value sum, Value term, Value mask) {
    return where(Opcode.ADD, sum, term, mask);
  }

  @Override
  public Value subtractIf(Value sum, Value term, Value mask) {
    return where(Opcode.SUBTRACT, sum, term, mask);
  }

  @Override
  public Value multiplyIf(Value a, Value b, Value mask) {
    return where(Opcode.MULTIPLY, a, b, mask);
  }

  private Value where(Opcode opcode, Value a, Value b, Value mask) {
    return mask.equals(all) ? apply(opcode, a, b) : apply(opcode, a, b, mask);
  }

  @Override
  public void storeIf(Address address, Value value, Value mask) {
    var _ =
        add(Opcode.STORE, mask.equals(all) ? List.of(value) : List.of(value, mask), address, true);
  }

  @Override
  public Value straddle(Value before, Value now) {
    return apply(Opcode.STRADDLE, now, before);
  }
}
