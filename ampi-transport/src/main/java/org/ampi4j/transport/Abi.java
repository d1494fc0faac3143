package org.ampi4j.transport;

import java.util.function.ToLongFunction;

/** The binary interfaces of MPI libraries, each a table of constants and layouts. */
enum Abi {
  OPEN_MPI("Open MPI"),
  MPICH("MPICH"),
  STANDARD("MPI 5 standard");

  final String title;

  Abi(String title) {
    this.title = title;
  }

  /** Looks a constant up, where {@code address} gives the address of a symbol of the library. */
  long value(Constant constant, ToLongFunction<String> address) {
    return switch (this) {
      case OPEN_MPI -> openMpi(constant, address);
      case MPICH -> mpich(constant);
      case STANDARD -> standard(constant);
    };
  }

  private static long openMpi(Constant constant, ToLongFunction<String> address) {
    return switch (constant) {
      case HANDLE_BYTES -> 8;
      case STATUS_BYTES -> 24;
      case SOURCE_OFFSET -> 0;
      case TAG_OFFSET -> 4;
      case MPI_ANY_SOURCE -> -1;
      case MPI_ANY_TAG -> -1;
      case MPI_THREAD_SERIALIZED -> 2;
      case MPI_ERR_TRUNCATE -> 15;
      case MPI_MODE_NOCHECK -> 1;
      case MPI_COMM_WORLD -> address.applyAsLong("ompi_mpi_comm_world");
      case MPI_COMM_SELF -> address.applyAsLong("ompi_mpi_comm_self");
      case MPI_BYTE -> address.applyAsLong("ompi_mpi_byte");
      case MPI_DOUBLE -> address.applyAsLong("ompi_mpi_double");
      case MPI_INT64_T -> address.applyAsLong("ompi_mpi_int64_t");
      case MPI_FLOAT -> address.applyAsLong("ompi_mpi_float");
      case MPI_INT32_T -> address.applyAsLong("ompi_mpi_int32_t");
      case MPI_SUM -> address.applyAsLong("ompi_mpi_op_sum");
      case MPI_PROD -> address.applyAsLong("ompi_mpi_op_prod");
      case MPI_MIN -> address.applyAsLong("ompi_mpi_op_min");
      case MPI_MAX -> address.applyAsLong("ompi_mpi_op_max");
      case MPI_REPLACE -> address.applyAsLong("ompi_mpi_op_replace");
      case MPI_NO_OP -> address.applyAsLong("ompi_mpi_op_no_op");
      case MPI_INFO_NULL -> address.applyAsLong("ompi_mpi_info_null");
      case MPI_ERRORS_RETURN -> address.applyAsLong("ompi_mpi_errors_return");
    };
  }

  private static long mpich(Constant constant) {
    return switch (constant) {
      case HANDLE_BYTES -> 4;
      case STATUS_BYTES -> 20;
      case SOURCE_OFFSET -> 8;
      case TAG_OFFSET -> 12;
      case MPI_ANY_SOURCE -> -2;
      case MPI_ANY_TAG -> -1;
      case MPI_THREAD_SERIALIZED -> 2;
      case MPI_ERR_TRUNCATE -> 14;
      case MPI_MODE_NOCHECK -> 1024;
      case MPI_COMM_WORLD -> 0x44000000;
      case MPI_COMM_SELF -> 0x44000001;
      case MPI_BYTE -> 0x4c00010d;
      case MPI_DOUBLE -> 0x4c00080b;
      case MPI_INT64_T -> 0x4c00083a;
      case MPI_FLOAT -> 0x4c00040a;
      case MPI_INT32_T -> 0x4c000439;
      case MPI_SUM -> 0x58000003;
      case MPI_PROD -> 0x58000004;
      case MPI_MIN -> 0x58000002;
      case MPI_MAX -> 0x58000001;
      case MPI_REPLACE -> 0x5800000d;
      case MPI_NO_OP -> 0x5800000e;
      case MPI_INFO_NULL -> 0x1c000000;
      case MPI_ERRORS_RETURN -> 0x54000001;
    };
  }

  private static long standard(Constant constant) {
    return switch (constant) {
      case HANDLE_BYTES -> 8;
      case STATUS_BYTES -> 32;
      case SOURCE_OFFSET -> 0;
      case TAG_OFFSET -> 4;
      case MPI_ANY_SOURCE -> -1;
      case MPI_ANY_TAG -> -2;
      case MPI_THREAD_SERIALIZED -> 2048;
      case MPI_ERR_TRUNCATE -> 15;
      case MPI_MODE_NOCHECK -> 1024;
      case MPI_COMM_WORLD -> 0x101;
      case MPI_COMM_SELF -> 0x102;
      case MPI_BYTE -> 0x247;
      case MPI_DOUBLE -> 0x214;
      case MPI_INT64_T -> 0x258;
      case MPI_FLOAT -> 0x210;
      case MPI_INT32_T -> 0x250;
      case MPI_SUM -> 0x21;
      case MPI_PROD -> 0x24;
      case MPI_MIN -> 0x22;
      case MPI_MAX -> 0x23;
      case MPI_REPLACE -> 0x3c;
      case MPI_NO_OP -> 0x3d;
      case MPI_INFO_NULL -> 0x130;
      case MPI_ERRORS_RETURN -> 0x143;
    };
  }
}
