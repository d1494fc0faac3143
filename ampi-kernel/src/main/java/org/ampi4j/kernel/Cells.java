package org.ampi4j.kernel;

/**
 * Where one plane of an array lies in native memory: the address of index (0, 0, 0), and for each
 * axis the distance between neighbours, in doubles. Only the cells in the kernel's footprint need
 * exist, and 16 more after the last of them, which vectors load and store back unchanged.
 */
@SuppressWarnings("ArrayRecordComponent") // Made for every call, and never compared.
public record Cells(long address, long[] strides) {}
