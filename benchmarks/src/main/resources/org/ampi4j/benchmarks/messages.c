/* The messages workload as plain MPI calls: microseconds per call, median of 15.
 *
 *   mpicc -O2 messages.c -o messages && mpirun -np 2 ./messages
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPEATS = 15 };

static int ascending(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static double microseconds(int reduce, int count, int calls, int peer) {
  double *in = malloc(count * sizeof *in), *out = malloc(count * sizeof *out), seconds[REPEATS];
  for (int i = 0; i < count; i++) in[i] = i;
  for (int r = 0; r < REPEATS; r++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < calls; i++)
      if (reduce) MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      else MPI_Sendrecv(in, count, MPI_DOUBLE, peer, 0, out, count, MPI_DOUBLE, peer, 0,
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    seconds[r] = MPI_Wtime() - start;
  }
  free(in);
  free(out);
  qsort(seconds, REPEATS, sizeof *seconds, ascending);
  return 1e6 * seconds[REPEATS / 2] / calls;
}

int main(int argc, char **argv) {
  const int counts[] = {1, 1024, 131072}, calls[] = {20000, 2000, 50};
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int k = 0; k < 6; k++) {
    double us = microseconds(k / 3, counts[k % 3], calls[k % 3], 1 - rank);
    if (rank == 0) printf("%s\"%s%dUs\": %.3f", k ? ", " : "{", k / 3 ? "allReduce" : "sendRecv", counts[k % 3], us);
  }
  if (rank == 0) puts("}");
  MPI_Finalize();
}
