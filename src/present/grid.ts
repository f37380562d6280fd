/** Returns `count` evenly spaced values from `from` to `to` inclusive. */
export function createGrid(from: number, to: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) =>
    index === count - 1 ? to : from + ((to - from) * index) / (count - 1),
  );
}

/** Returns `grid` plus the `extras` in its range, sorted and deduplicated, so that a curve includes its kinks. */
export function addGridPoints(grid: readonly number[], extras: readonly number[]): number[] {
  const inRange = extras.filter((value) => value >= grid[0] && value <= grid[grid.length - 1]);
  return [...new Set([...grid, ...inRange])].sort((left, right) => left - right);
}
