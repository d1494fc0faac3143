import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.ampi4j.Ampi;
import org.ampi4j.Comm;
import org.ampi4j.Derivatives;
import org.ampi4j.Gradient;
import org.ampi4j.Objective;
import org.ampi4j.Op;
import org.ampi4j.Window;
import org.ampi4j.check.program.Batch;
import org.ampi4j.tool.Job;
import org.ampi4j.types.AmpiException;

/** A program of Open MPI's Java bindings, for 4 processes. */
void main(String[] args) throws MPIException {
  refused(MPI.COMM_WORLD);
  MPI.Init(args);
  int rank = MPI.COMM_WORLD.getRank();
  Intracomm pair = MPI.COMM_WORLD.split(rank % 2, rank);
  int peer = 1 - pair.getRank();

  // One message with tag 0 goes before the handover, and another is on its way all through it.
  int[] word = {rank};
  pair.sendRecvReplace(word, 1, MPI.INT, peer, 0, peer, 0);
  mpi.Request crossing = pair.iSend(MPI.newIntBuffer(1).put(0, 42), 1, MPI.INT, peer, 0);

  Ampi.adopt(
      pair,
      comm -> {
        Objective f =
            (c, x) -> {
              c.sendRecvReplace(x, peer, 0, Comm.ANY_SOURCE, Comm.ANY_TAG);
              return c.allReduce(x.get(0), Op.PROD);
            };
        MPI.COMM_WORLD.barrier();
        Gradient g = Derivatives.gradient(comm, f, new double[] {rank + 3});
        IO.println(rank + ": " + g.value() + " " + Arrays.toString(g.toArray()));
      });

  pair.recv(word, 1, MPI.INT, peer, 0);
  crossing.waitFor();
  assert word[0] == 42;
  pair.free();
  refused(pair);

  Intracomm ring = MPI.COMM_WORLD.createCart(new int[] {4}, new boolean[] {true}, false);
  Ampi.adopt(
      ring,
      comm -> {
        try {
          Window.allocate(comm, 1).free();
        } catch (AmpiException refusal) {
          assert refusal.getMessage().contains("OMPI_MCA_osc=^ucx,rdma") : refusal;
          assert !System.getenv("OMPI_MCA_osc").contains("rdma");
          return;
        }
        Batch.onProcesses(comm, 0, 3);
      });
  try {
    Job.adopt(ring, comm -> Objects.checkIndex(comm.size(), 4));
    throw new AssertionError("the body's exception was lost");
  } catch (IndexOutOfBoundsException expected) {
    ring.barrier();
  }
  MPI.Finalize();
  refused(MPI.COMM_WORLD);
}

void refused(Intracomm dead) {
  try {
    Ampi.adopt(dead, _ -> {});
  } catch (RuntimeException expected) {
    assert expected.getMessage().contains("MPI.Init") : expected;
    return;
  }
  throw new AssertionError("a dead communicator was adopted");
}
