/** Returns the number of values that satisfy `predicate`, which must be true for a prefix of `values` only. */
export function findPartitionPoint<T>(values: ArrayLike<T>, predicate: (value: T, index: number) => boolean): number {
  let lower = 0;
  let upper = values.length;
  while (lower < upper) {
    const middle = (lower + upper) >>> 1;
    if (predicate(values[middle], middle)) lower = middle + 1;
    else upper = middle;
  }
  return lower;
}
