package org.ampi4j.examples.tools;

import java.util.Arrays;
import java.util.stream.Stream;
import org.ampi4j.check.kit.ConformanceKit;
import org.ampi4j.check.kit.Trial;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Recording;
import org.ampi4j.types.Datatype;

class IndexToolTest extends ConformanceKit {
  @Override
  protected Trial start(Communicator comm, double[] inputs, double[] direction) {
    return new IndexTrial(binding(), comm, inputs);
  }

  IndexBinding binding() {
    return new IndexBinding();
  }

  static class IndexTrial implements Trial.Adjoint {
    private final IndexBinding binding;
    private final IndexTape tape;
    private final Recording recording;
    private final Variable[] x;
    private final int[] inputs;

    IndexTrial(IndexBinding binding, Communicator comm, double[] values) {
      this.binding = binding;
      tape = binding.tape;
      recording = binding.record(comm);
      x = Variable.arrayOf(values);
      inputs = Stream.of(x).mapToInt(tape::activate).toArray();
    }

    @Override
    public Mode mode() {
      return recording;
    }

    @Override
    public Buffer buffer(int offset, int count, Datatype type) {
      return Buffer.of(binding, x, offset, count, type);
    }

    @Override
    public void constant(int result, double value) {
      tape.assign(x[result], value);
    }

    @Override
    public void multiplyAdd(int result, int a, int b, int c) {
      tape.assign(x[result], x[a].times(x[b]).plus(x[c]));
    }

    @Override
    public void sine(int result, int a) {
      tape.assign(x[result], x[a].sin());
    }

    @Override
    public double[] values() {
      return Stream.of(x).mapToDouble(number -> number.value).toArray();
    }

    @Override
    public double[] adjoints(double[] seeds) {
      tape.clearAdjoints();
      for (int i = 0; i < x.length; i++) {
        tape.adjoints[x[i].identifier] += seeds[i];
      }
      recording.reverse(1, tape::sweep);
      return Arrays.stream(inputs).mapToDouble(identifier -> tape.adjoints[identifier]).toArray();
    }

    @Override
    public void close() {
      recording.close();
    }
  }
}
