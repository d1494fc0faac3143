package org.ampi4j.kernel.x86;

/** With AVX2, a mask is a vector that has all bits of a lane set or none. */
final class NarrowTrip extends Trip {
  NarrowTrip(Routine routine) {
    super(routine);
  }

  @Override
  public Value truth(boolean holds) {
    return routine.constant(holds ? -1 : 0);
  }

  @Override
  public Value decide(Value mask, Value ifSet, Value ifClear) {
    return select(mask, ifSet, ifClear);
  }

  @Override
  public Value select(Value mask, Value ifSet, Value ifClear) {
    Value none = truth(false);
    Value all = truth(true);
    if (mask.equals(all)) {
      return ifSet;
    } else if (ifClear.equals(none)) {
      return ifSet.equals(all) ? mask : apply(Opcode.AND, mask, ifSet);
    } else if (ifSet.equals(none)) {
      return apply(Opcode.AND_NOT, mask, ifClear);
    }
    return ifSet.equals(all)
        ? apply(Opcode.OR, mask, ifClear)
        : apply(Opcode.BLEND, ifClear, ifSet, mask);
  }

  /** Adding -0.0 changes no number. */
  @Override
  public Value addIf(Value sum, Value term, Value mask) {
    return apply(Opcode.ADD, sum, select(mask, term, routine.constant(Long.MIN_VALUE)));
  }

  @Override
  public Value subtractIf(Value sum, Value term, Value mask) {
    return apply(Opcode.SUBTRACT, sum, select(mask, term, routine.constant(0)));
  }

  @Override
  public Value multiplyIf(Value a, Value b, Value mask) {
    return apply(Opcode.MULTIPLY, a, apply(Opcode.AND, mask, b));
  }

  @Override
  public void storeIf(Address address, Value value, Value mask) {
    store(address, select(mask, value, load(address)));
  }

  @Override
  public Value straddle(Value before, Value now) {
    return apply(Opcode.INNER_LANES, apply(Opcode.INNER_HALVES, before, now), now);
  }
}
