package org.ampi4j.tape;

import org.ampi4j.transport.Link;
import org.ampi4j.types.Reduction;

/** Checks one call's arguments, before anything is sent or recorded. */
public record Arguments(Communicator comm, String call) {
  /** Checks that the communicator can be used here. */
  public Arguments {
    comm.requireUsable(call);
  }

  /** An error that names the rank and the call. */
  public IllegalArgumentException bad(String problem) {
    return new IllegalArgumentException(comm.where(call) + ": " + problem);
  }

  /** Checks the rank of a member. */
  public void member(String role, int rank) {
    if (rank < 0 || rank >= comm.size()) {
      throw bad("the %s %d is not a rank from 0 to %d".formatted(role, rank, comm.size() - 1));
    }
  }

  /** Checks the other end of a message. */
  public void peer(String role, int rank, boolean wildcard) {
    if (rank != Communicator.PROC_NULL && !(wildcard && rank == Communicator.ANY_SOURCE)) {
      member(role, rank);
    }
  }

  /** Checks the tag of a message. */
  public void tag(int tag, boolean wildcard) {
    if ((tag < 0 || tag > Link.MAX_TAG) && !(wildcard && tag == Communicator.ANY_TAG)) {
      throw bad("the tag %d is not from 0 to %d".formatted(tag, Link.MAX_TAG));
    }
  }

  /** Checks a buffer that the call reads. */
  public void readable(Buffer buffer) {
    if (!comm.owner().registry().isUsable(buffer.type())) {
      throw bad(
          "the type %s is not committed on this rank; commit it first".formatted(buffer.type()));
    }
  }

  /** Checks a buffer that some later call writes. */
  public void receivable(Buffer buffer) {
    readable(buffer);
    if (!buffer.isDistinct()) {
      throw bad("the receive buffer overlaps itself: it names a cell twice");
    }
  }

  /** Checks a buffer that the call writes. */
  public void writable(Buffer buffer) {
    receivable(buffer);
    if (comm.owner().claims().overlaps(buffer)) {
      throw bad(
          "the receive buffer overlaps that of a request that is still open; wait for it first");
    }
  }

  /** Checks that data from {@code from} fills {@code to} exactly. */
  public void alike(Buffer from, Buffer to) {
    if (from.bytes() != to.bytes()
        || from.actives() != to.actives()
        || (from.bytes() > 0 && from.type().uniform() != to.type().uniform())) {
      throw bad(
          "%d elements of type %s are sent, but %d of type %s are received"
              .formatted(from.count(), from.type(), to.count(), to.type()));
    }
  }

  /** Checks that an op is defined on a buffer's type. */
  public void fits(Reduction op, Buffer buffer) {
    if (!op.fits(buffer.type())) {
      throw bad("the op %s is not defined on the type %s".formatted(op.name(), buffer.type()));
    }
  }
}
