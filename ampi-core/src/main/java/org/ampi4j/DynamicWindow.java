package org.ampi4j;

import org.ampi4j.tape.window.Site;

/**
 * A window to which each rank attaches memory at any time. The displacement of an access is an
 * address that the target got from {@link #attach}, and has passed on.
 *
 * <p>An address is an opaque, unsigned 64-bit value, whose top bit may be set. It counts elements:
 * {@code address + k} is k elements further on, and a difference within one piece of memory is a
 * number of elements. Order addresses with {@link Long#compareUnsigned}. None is given twice, so an
 * access to memory that has been detached is an error.
 */
public final class DynamicWindow extends Window {
  private DynamicWindow(RankState state, Site site) {
    super(state, site, null);
  }

  /** A window with no memory yet. All ranks call it. */
  public static DynamicWindow create(Comm comm) {
    return new DynamicWindow(comm.state, Site.openDynamic(comm.raw, "DynamicWindow.create"));
  }

  /**
   * Exposes memory, up to 256 pieces at once, and gives the address of its first element. Only this
   * rank calls it. What is attached during an evaluation is detached when that ends.
   */
  public long attach(Object memory) {
    var _ = site.check("attach");
    return site.attach(WindowMemory.of(comm, "attach", memory));
  }

  /** Withdraws the memory for which {@link #attach} gave this address. */
  public void detach(long address) {
    site.detach(address);
  }
}
