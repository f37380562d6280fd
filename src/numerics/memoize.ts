/** Returns a function that calls `compute` on first use only. */
export function memoize<T>(compute: () => T): () => T {
  let cache: { value: T } | undefined;
  return () => (cache ??= { value: compute() }).value;
}

/** Returns a function that calls `compute` once for each `key`. */
export function memoizeByKey(compute: (key: number) => number): (key: number) => number {
  const cache = new Map<number, number>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) cache.set(key, (value = compute(key)));
    return value;
  };
}
