/* The Burgers workload in C with MPI: the primal, and an adjoint derived by hand.
 * The adjoint gathers: one pass per step, no zeroing, no scatter. It is the mark for generated code.
 *
 *   mpicc -O3 -march=native -fno-trapping-math burgers.c -lm -o burgers
 *   mpirun -np 2 ./burgers [SIZE [STEPS]]
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 15 };

typedef struct { double *u, *v; } State;

static int rank, ranks, n, steps, rows, first_row;
static const double A = 0.06, D = 0.036;

static size_t bytes(void) { return sizeof(double) * (rows + 2) * n; }

static State new_state(void) { return (State){calloc(1, bytes()), calloc(1, bytes())}; }

static State initial_state(void) {
  State s = new_state();
  for (int j = 0; j < rows + 2; j++)
    for (int i = 0; i < n; i++) {
      double x = i / (n - 1.0), y = (first_row - 1 + j) / (n - 1.0);
      s.u[j * n + i] = sin(2 * M_PI * x + 0.3) * cos(2 * M_PI * y + 0.1);
      s.v[j * n + i] = 0.5 * cos(2 * M_PI * x + 0.2) * sin(4 * M_PI * y + 0.4);
    }
  return s;
}

static void exchange(double *f) {
  int south = rank > 0 ? rank - 1 : MPI_PROC_NULL, north = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(f + n, n, MPI_DOUBLE, south, 0, f + (rows + 1) * n, n, MPI_DOUBLE, north, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(f + rows * n, n, MPI_DOUBLE, north, 1, f, n, MPI_DOUBLE, south, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static inline double upwind(const double *f, long c, long stride, double speed) {
  double behind = f[c] - f[c - stride], ahead = f[c + stride] - f[c];
  return speed >= 0 ? behind : ahead;
}

static inline double advance(const double *f, long c, long w, double u, double v) {
  return f[c] - A * (u * upwind(f, c, 1, u) + v * upwind(f, c, w, v))
         + D * (f[c - 1] + f[c + 1] + f[c - w] + f[c + w] - 4 * f[c]);
}

static void step(State out, State in) {
  const long w = n;
  exchange(in.u);
  exchange(in.v);
  for (long j = 1; j <= rows; j++)
#pragma GCC ivdep
    for (long c = j * w + 1; c < j * w + w - 1; c++) {
      double u = advance(in.u, c, w, in.u[c], in.v[c]), v = advance(in.v, c, w, in.u[c], in.v[c]);
      out.u[c] = u;
      out.v[c] = v;
    }
}

static inline double positive(double x) { return x >= 0 ? x : 0; }

static inline double gather(const double *b, State s, long c, long w) {
  return b[c] * (1 - 4 * D - A * (fabs(s.u[c]) + fabs(s.v[c])))
         + b[c + 1] * (D + A * positive(s.u[c + 1])) + b[c - 1] * (D + A * positive(-s.u[c - 1]))
         + b[c + w] * (D + A * positive(s.v[c + w])) + b[c - w] * (D + A * positive(-s.v[c - w]));
}

static void adjoint_step(State out, State bar, State s) {
  const long w = n;
  exchange(bar.u);
  exchange(bar.v);
  for (long j = 1; j <= rows; j++)
#pragma GCC ivdep
    for (long c = j * w + 1; c < j * w + w - 1; c++) {
      double u = gather(bar.u, s, c, w)
                 - A * (bar.u[c] * upwind(s.u, c, 1, s.u[c]) + bar.v[c] * upwind(s.v, c, 1, s.u[c]));
      double v = gather(bar.v, s, c, w)
                 - A * (bar.u[c] * upwind(s.u, c, w, s.v[c]) + bar.v[c] * upwind(s.v, c, w, s.v[c]));
      out.u[c] = u;
      out.v[c] = v;
    }
}

static double squared_norm(State s) {
  double local = 0, total;
  for (long j = 1; j <= rows; j++)
    for (long c = j * n + 1; c < j * n + n - 1; c++) local += s.u[c] * s.u[c] + s.v[c] * s.v[c];
  MPI_Allreduce(&local, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

static double primal(const State *history) {
  State now = history[0];
  for (int t = 0; t < steps; t++) {
    step(history[1 + t % 2], now);
    now = history[1 + t % 2];
  }
  return squared_norm(now);
}

/* Leaves the gradient in bar[0]. */
static void gradient(const State *history, State bar[2]) {
  for (int t = 0; t < steps; t++) step(history[t + 1], history[t]);
  squared_norm(history[steps]);
  for (long j = 1; j <= rows; j++)
    for (long c = j * n + 1; c < j * n + n - 1; c++) {
      bar[steps % 2].u[c] = 2 * history[steps].u[c];
      bar[steps % 2].v[c] = 2 * history[steps].v[c];
    }
  for (int t = steps - 1; t >= 0; t--) adjoint_step(bar[t % 2], bar[(t + 1) % 2], history[t]);
}

static int ascending(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static double median_ms(double *seconds) {
  qsort(seconds, REPEATS, sizeof *seconds, ascending);
  return 1e3 * seconds[REPEATS / 2];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  n = argc > 1 ? atoi(argv[1]) : 601;
  steps = argc > 2 ? atoi(argv[2]) : 32;
  if (n - 2 < ranks || steps < 2) {
    if (rank == 0) fprintf(stderr, "SIZE must be at least ranks + 2, and STEPS at least 2\n");
    MPI_Finalize();
    return 2;
  }
  first_row = 1 + rank * (n - 2) / ranks;
  rows = 1 + (rank + 1) * (n - 2) / ranks - first_row;

  State *history = malloc((steps + 1) * sizeof *history), bar[2] = {new_state(), new_state()};
  history[0] = initial_state();
  for (int t = 1; t <= steps; t++) {
    history[t] = new_state();
    memcpy(history[t].u, history[0].u, bytes());
    memcpy(history[t].v, history[0].v, bytes());
  }

  double objective = 0, primal_s[REPEATS], gradient_s[REPEATS];
  for (int r = 0; r < REPEATS; r++) {
    double start = MPI_Wtime();
    objective = primal(history);
    primal_s[r] = MPI_Wtime() - start;
    start = MPI_Wtime();
    gradient(history, bar);
    MPI_Barrier(MPI_COMM_WORLD);
    gradient_s[r] = MPI_Wtime() - start;
  }
  double norm = sqrt(squared_norm(bar[0]));
  if (rank == 0)
    printf("{\"objective\": %.15g, \"gradientNorm\": %.15g, \"primalMs\": %.2f, \"gradientMs\": %.2f}\n",
           objective, norm, median_ms(primal_s), median_ms(gradient_s));
  MPI_Finalize();
}
