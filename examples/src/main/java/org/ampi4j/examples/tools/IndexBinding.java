package org.ampi4j.examples.tools;

import org.ampi4j.tool.AdjointBinding;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Recording;

/** All that the index tool needs for every call of MPI. */
class IndexBinding implements AdjointBinding<Variable[]> {
  final IndexTape tape = new IndexTape();

  @Override
  public int length(Variable[] array) {
    return array.length;
  }

  @Override
  public double value(Variable[] array, int index) {
    return array[index].value;
  }

  @Override
  public void setValue(Variable[] array, int index, double value) {
    tape.assign(array[index], value);
  }

  @Override
  public long identifier(Variable[] array, int index) {
    return array[index].identifier;
  }

  @Override
  public long activate(Variable[] array, int index) {
    return tape.activate(array[index]);
  }

  @Override
  public void addAdjoint(long identifier, int lane, double increment) {
    tape.adjoints[(int) identifier] += increment;
  }

  @Override
  public double takeAdjoint(long identifier, int lane) {
    double adjoint = tape.adjoints[(int) identifier];
    tape.adjoints[(int) identifier] = 0;
    return adjoint;
  }

  /** The mode that puts calls on this tape. */
  Recording record(Communicator comm) {
    return new Recording(comm, tape::addCallback);
  }
}
