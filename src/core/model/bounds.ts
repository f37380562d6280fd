/** A lower and an upper value: of X, of the grid coordinate z, or of log odds. */
export interface Bounds {
  lower: number;
  upper: number;
}

export function containsStrictly({ lower, upper }: Bounds, start: number): boolean {
  return lower < start && start < upper;
}
