/* Repeated products with a matrix in compressed rows, and their adjoint derived by hand.
 * The matrix has the pattern of a five-point stencil on SIZE x SIZE cells, whose lines are split over the ranks.
 * The objective is the squared norm of the last vector; the inputs are the first vector and the matrix's entries.
 *
 *   mpicc -O3 -march=native sparse.c -lm -o sparse
 *   mpirun -np 2 ./sparse [SIZE [STEPS]]
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 5 };

/* A vector holds a rank's own cells, then a line of ghosts from below, and then one from above. */
static int n, steps, rows, cells, entries, below, above, *starts, *columns;
static double *a;

static double *zeros(size_t count) { return memset(malloc(count * sizeof(double)), 0, count * sizeof(double)); }

static void assemble(int first, double *x) {
  starts = calloc(rows + 1, sizeof *starts);
  columns = calloc(5 * (size_t)rows, sizeof *columns);
  a = zeros(5 * (size_t)rows);
  for (int row = 0; row < rows; row++) {
    int cell = first + row, others[] = {cell - n, cell - 1, cell, cell + 1, cell + n};
    x[row] = sin(0.001 * cell);
    for (int k = 0; k < 5; k++) {
      int other = others[k], local = other - first;
      if (other < 0 || other >= n * n || (other / n != cell / n && other % n != cell % n)) continue;
      columns[entries] = local < 0 ? rows + n + local : local < rows ? local : n + local;
      a[entries++] = 0.2 + 0.02 * sin(cell + 2.0 * other);
    }
    starts[row + 1] = entries;
  }
}

static void shift(const double *send, int to, double *receive, int from) {
  MPI_Sendrecv(send, n, MPI_DOUBLE, to, 0, receive, n, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void product(double *restrict y, double *restrict x) {
  shift(x, below, x + rows + n, above);
  shift(x + rows - n, above, x + rows, below);
  for (int row = 0; row < rows; row++) {
    double sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += a[k] * x[columns[k]];
    y[row] = sum;
  }
}

static void return_ghosts(double *ghosts, int to, double *own, int from, double *line) {
  shift(ghosts, to, line, from);
  memset(ghosts, 0, n * sizeof *ghosts);
  if (from != MPI_PROC_NULL)
    for (int i = 0; i < n; i++) own[i] += line[i];
}

/* Moves the adjoint from y_bar to x_bar, which is zero before, as y_bar is after. */
static void adjoint_product(double *restrict y_bar, double *restrict x_bar, double *restrict a_bar,
                            const double *restrict x, double *line) {
  for (int row = 0; row < rows; row++) {
    double bar = y_bar[row];
    y_bar[row] = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) {
      a_bar[k] += bar * x[columns[k]];
      x_bar[columns[k]] += bar * a[k];
    }
  }
  return_ghosts(x_bar + rows + n, above, x_bar, below, line);
  return_ghosts(x_bar + rows, below, x_bar + rows - n, above, line);
}

static double squared_norm(const double *x, int count) {
  double local = 0, total;
  for (int i = 0; i < count; i++) local += x[i] * x[i];
  MPI_Allreduce(&local, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

static double primal(double **history) {
  for (int t = 0; t < steps; t++) product(history[1 + t % 2], history[t ? 2 - t % 2 : 0]);
  return squared_norm(history[2 - steps % 2], rows);
}

/* Leaves the gradient in bar[0] and a_bar. */
static void gradient(double **history, double *bar[2], double *a_bar, double *line) {
  for (int t = 0; t < steps; t++) product(history[t + 1], history[t]);
  squared_norm(history[steps], rows);
  memset(a_bar, 0, entries * sizeof *a_bar);
  memset(bar[0], 0, cells * sizeof *bar[0]);
  for (int row = 0; row < rows; row++) bar[steps % 2][row] = 2 * history[steps][row];
  for (int t = steps - 1; t >= 0; t--) adjoint_product(bar[(t + 1) % 2], bar[t % 2], a_bar, history[t], line);
}

static int ascending(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static double median_ms(double *seconds) {
  qsort(seconds, REPEATS, sizeof *seconds, ascending);
  return 1e3 * seconds[REPEATS / 2];
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  n = argc > 1 ? atoi(argv[1]) : 1000;
  steps = argc > 2 ? atoi(argv[2]) : 100;
  if (n < ranks || n > 10000 || steps < 1) {
    if (rank == 0) fprintf(stderr, "SIZE must be from the number of ranks to 10000, and STEPS at least 1\n");
    MPI_Finalize();
    return 2;
  }
  int first = rank * n / ranks * n;
  rows = (rank + 1) * n / ranks * n - first;
  cells = rows + 2 * n;
  below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  above = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

  double **history = malloc((steps + 2) * sizeof *history);
  for (int t = 0; t < steps + 2; t++) history[t] = zeros(cells);
  assemble(first, history[0]);
  double *bar[2] = {zeros(cells), zeros(cells)}, *a_bar = zeros(entries), *line = zeros(n);

  double objective = 0, primal_s[REPEATS], gradient_s[REPEATS];
  for (int r = 0; r < REPEATS; r++) {
    double start = MPI_Wtime();
    objective = primal(history);
    primal_s[r] = MPI_Wtime() - start;
    start = MPI_Wtime();
    gradient(history, bar, a_bar, line);
    MPI_Barrier(MPI_COMM_WORLD);
    gradient_s[r] = MPI_Wtime() - start;
  }
  double norm = sqrt(squared_norm(bar[0], rows) + squared_norm(a_bar, entries));
  if (rank == 0)
    printf("{\"objective\": %.15g, \"gradientNorm\": %.15g, \"primalMs\": %.2f, \"gradientMs\": %.2f}\n",
           objective, norm, median_ms(primal_s), median_ms(gradient_s));
  MPI_Finalize();
}
