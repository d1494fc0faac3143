package org.ampi4j.kernel;

/** Is told each access of an inspection, in the order of the iterations. */
interface Observer {
  /** The iteration at (k, j, i) touches a cell, which is within bounds, of the array's storage. */
  void touch(Access access, int cell, int k, int j, int i);
}
