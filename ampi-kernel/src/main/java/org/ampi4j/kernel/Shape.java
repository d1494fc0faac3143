package org.ampi4j.kernel;

/**
 * Which cells of its storage an array shows. A scalar has no axes.
 *
 * @param cells how many the storage has
 * @param exposed whether others may write into the storage while a kernel runs
 */
@SuppressWarnings("ArrayRecordComponent") // Made for every call, and never compared.
public record Shape(int cells, int offset, int[] extents, long[] strides, boolean exposed) {}
