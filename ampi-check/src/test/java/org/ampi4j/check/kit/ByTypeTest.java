package org.ampi4j.check.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ampi4j.testing.OnBothTransports;
import org.ampi4j.tool.AdjointBinding;
import org.ampi4j.tool.Buffer;
import org.ampi4j.tool.Call;
import org.ampi4j.tool.Communicator;
import org.ampi4j.tool.Mode;
import org.ampi4j.tool.Recording;
import org.ampi4j.tool.TangentBinding;
import org.ampi4j.tool.Tangents;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Reduction;
import org.junit.jupiter.api.Test;

/** What the binding by type offers beyond the kit's programs. */
@OnBothTransports
class ByTypeTest {
  /**
   * A tool with no statements: a number is its value and two lanes of derivatives, and keeps its
   * place.
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Rows(double[][] all)
      implements AdjointBinding<double[][]>, TangentBinding<double[][]> {
    @Override
    public int length(double[][] array) {
      return array.length;
    }

    @Override
    public double value(double[][] array, int index) {
      return array[index][0];
    }

    @Override
    public void setValue(double[][] array, int index, double value) {
      array[index] = new double[] {value, 0, 0};
    }

    @Override
    public double[] tangents(double[][] array, int index) {
      return Arrays.copyOfRange(array[index], 1, 3);
    }

    @Override
    public void setTangents(double[][] array, int index, double[] tangents) {
      System.arraycopy(tangents, 0, array[index], 1, 2);
    }

    @Override
    public long identifier(double[][] array, int index) {
      return index;
    }

    @Override
    public long activate(double[][] array, int index) {
      return index;
    }

    @Override
    public void addAdjoint(long identifier, int lane, double increment) {
      all[(int) identifier][1 + lane] += increment;
    }

    @Override
    public double takeAdjoint(long identifier, int lane) {
      double adjoint = all[(int) identifier][1 + lane];
      all[(int) identifier][1 + lane] = 0;
      return adjoint;
    }

    /** Multiplies the ranks' first two numbers as a complex one, and their third ones as floats. */
    void multiply(Communicator comm, Mode mode) {
      for (Buffer buffer :
          List.of(
              Buffer.of(this, all, 0, 1, Datatype.ACTIVE_COMPLEX),
              Buffer.of(this, all, 2, 1, Datatype.ACTIVE_FLOAT))) {
        mode.run(Call.allReduce(comm, buffer, buffer, Reduction.PROD));
      }
    }
  }

  private static Rows numbers(int rank) {
    return new Rows(
        rank == 0
            ? new double[][] {{1, 1, 0}, {2, 0, 1}, {3, 1, 0}}
            : new double[][] {{3, 0, 0}, {4, 0, 0}, {5, 0, 1}});
  }

  @Test
  void complexNumbersAndFloatsCarryTwoTangents() {
    ToolRanks.run(
        2,
        comm -> {
          Rows rows = numbers(comm.rank());
          try (Tangents mode = Tangents.shadowed(comm, 2)) {
            rows.multiply(comm, mode);
            mode.finish();
          }
          assertThat(rows.all).isDeepEqualTo(new double[][] {{-5, 3, -4}, {10, 4, 3}, {15, 5, 3}});
        });
  }

  @Test
  void aRecordingIsSweptTwiceInTwoLanes() {
    ToolRanks.run(
        2,
        comm -> {
          Rows rows = numbers(comm.rank());
          List<Runnable> tape = new ArrayList<>();
          try (Recording recording = new Recording(comm, tape::add)) {
            rows.multiply(comm, recording);
            assertThatThrownBy(tape.getLast()::run)
                .hasMessageContaining("only inside its reverse method");
            assertThatThrownBy(() -> recording.reverse(2, () -> tape.forEach(Runnable::run)))
                .hasMessageContaining("ran callback 1 when 4 was due");
            for (int sweep = 0; sweep < 2; sweep++) {
              int r = comm.rank();
              Arrays.setAll(rows.all, k -> new double[] {0, k == 0 ? r : 0, k > 0 ? r : 0});
              recording.reverse(2, () -> tape.reversed().forEach(Runnable::run));
              assertThat(rows.all)
                  .isDeepEqualTo(
                      r == 0
                          ? new double[][] {{0, 3, 4}, {0, -4, 3}, {0, 0, 5}}
                          : new double[][] {{0, 1, 2}, {0, -2, 1}, {0, 0, 3}});
            }
          }
        });
  }

  @Test
  void aTypeThatIsNotAllActiveIsRefused() {
    Rows rows = numbers(0);
    assertThatThrownBy(() -> Buffer.of(rows, rows.all, 0, 1, Datatype.DOUBLE))
        .hasMessageContaining("one active primitive");
    assertThatThrownBy(() -> Buffer.of(rows, rows.all, 0, 1, Datatype.ACTIVE_DOUBLE_INT))
        .hasMessageContaining("Buffer.fields");
  }
}
