package org.ampi4j.tape.record;

import java.util.ArrayList;
import java.util.List;
import org.ampi4j.tape.Communicator;
import org.ampi4j.tape.Outcome;
import org.ampi4j.tape.ReverseBuffer.Source;
import org.ampi4j.tape.ReverseBuffer.Target;
import org.jspecify.annotations.Nullable;

/**
 * Records in order, each with a mark that places it among the tool's own operations. Those of
 * messages and collectives are kept as numbers, since the garbage collector would copy millions of
 * small objects again and again.
 */
public final class CallTape implements Recorder {
  /** What a record and the small objects behind it take on the heap at most, roughly. */
  public static final int RECORD_BYTES = 160;

  private static final int PAGE = 64;
  private static final int MOST_SHARING = 4096;

  // The numbers of a record.
  private static final int MARK = 0;
  private static final int PEER_AND_TAG = 1;
  private static final int BYTES = 2;
  private static final int POSITION = 3;
  private static final int ACTIVES = 4;
  private static final int NUMBERS = 5;

  /** In place of the count of active numbers, which only a receive has. */
  private static final long SENT = -1;

  private static final class Page {
    /** Its numbers are those from {@code first} on. */
    final long[] numbers;

    final int first;

    /** A message's communicator, or null for any other record. */
    final @Nullable Communicator[] comms = new Communicator[PAGE];

    /** A message's source or target, or else the record, or one of a like collective. */
    final Object[] subjects = new Object[PAGE];

    Page(long[] numbers, int first) {
      this.numbers = numbers;
      this.first = first;
    }

    int at(int place) {
      return first + place * NUMBERS;
    }

    void put(int place, Communicator comm, Outcome message, long actives, Object cells) {
      int at = at(place);
      numbers[at + PEER_AND_TAG] =
          (long) message.peer() << Integer.SIZE | Integer.toUnsignedLong(message.tag());
      numbers[at + BYTES] = message.bytes();
      numbers[at + POSITION] = message.position();
      numbers[at + ACTIVES] = actives;
      comms[place] = comm;
      subjects[place] = cells;
    }

    Call get(int place) {
      Communicator comm = comms[place];
      int at = at(place);
      if (comm == null) {
        return subjects[place] instanceof Call.OfCollective like
            ? like.as(like.ran(), numbers[at + POSITION])
            : (Call) subjects[place];
      }
      long both = numbers[at + PEER_AND_TAG];
      var message =
          new Outcome(
              (int) (both >> Integer.SIZE),
              (int) both,
              numbers[at + BYTES],
              numbers[at + POSITION]);
      long actives = numbers[at + ACTIVES];
      return actives == SENT
          ? new Call.SendStarted(comm, message, (Source) subjects[place])
          : new Call.ReceiveCompleted(comm, message, actives, (Target) subjects[place]);
    }
  }

  private final List<Page> pages = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private final RecentCollectives starts = new RecentCollectives();
  private final RecentCollectives ends = new RecentCollectives();
  private @Nullable Communicator held;
  private int size;
  private long keptBytes;

  @Override
  public void record(Call call) {
    record(call, 0);
  }

  /** Places a record with a mark. */
  public void record(Call call, long mark) {
    int place = size % PAGE;
    size = Math.incrementExact(size);
    if (place == 0) {
      pages.add(nextPage());
    }
    Page page = pages.getLast();
    page.numbers[page.at(place) + MARK] = mark;
    if (call instanceof Call.SendStarted sent) {
      page.put(place, sent.comm(), sent.message(), SENT, sent.source());
    } else if (call instanceof Call.ReceiveCompleted got) {
      page.put(place, got.comm(), got.message(), got.actives(), got.target());
    } else if (call instanceof Call.OfCollective collective) {
      hold(collective.ran().comm());
      page.numbers[page.at(place) + POSITION] = collective.sequence();
      page.subjects[place] =
          (call instanceof Call.CollectiveStarted ? starts : ends).like(collective);
    } else {
      page.subjects[place] = call;
    }
  }

  /** The adjoint of a collective runs on its communicator, even if the program frees that. */
  private void hold(Communicator comm) {
    if (!comm.equals(held)) {
      held = comm;
      comm.retain();
      releases.add(comm::release);
    }
  }

  /**
   * Pages share arrays that grow with the tape, until they are too large for a collector to move.
   */
  private Page nextPage() {
    Page last = pages.isEmpty() ? null : pages.getLast();
    return last != null && last.at(PAGE) < last.numbers.length
        ? new Page(last.numbers, last.at(PAGE))
        : new Page(new long[Math.clamp(pages.size(), 1, MOST_SHARING) * PAGE * NUMBERS], 0);
  }

  @Override
  public void keep(long bytes, Runnable release) {
    keptBytes += bytes;
    releases.add(release);
  }

  public int size() {
    return size;
  }

  public Call call(int index) {
    return pages.get(index / PAGE).get(index % PAGE);
  }

  public long mark(int index) {
    Page page = pages.get(index / PAGE);
    return page.numbers[page.at(index % PAGE) + MARK];
  }

  /** The memory of the records and of all that they keep. */
  public long bytes() {
    return keptBytes + (long) RECORD_BYTES * size;
  }

  /** Drops all records. */
  public void clear() {
    releases.reversed().forEach(Runnable::run);
    releases.clear();
    pages.clear();
    starts.clear();
    ends.clear();
    held = null;
    size = 0;
    keptBytes = 0;
  }
}
