package org.ampi4j.transport;

/** What differs between the ABIs of MPI. Past the layouts, each is named as in {@code mpi.h}. */
enum Constant {
  HANDLE_BYTES,
  STATUS_BYTES,
  SOURCE_OFFSET,
  TAG_OFFSET,
  MPI_ANY_SOURCE,
  MPI_ANY_TAG,
  MPI_THREAD_SERIALIZED,
  MPI_ERR_TRUNCATE,
  MPI_MODE_NOCHECK,
  MPI_COMM_WORLD,
  MPI_COMM_SELF,
  MPI_BYTE,
  MPI_DOUBLE,
  MPI_FLOAT,
  MPI_INT64_T,
  MPI_INT32_T,
  MPI_SUM,
  MPI_PROD,
  MPI_MIN,
  MPI_MAX,
  MPI_REPLACE,
  MPI_NO_OP,
  MPI_INFO_NULL,
  MPI_ERRORS_RETURN
}
