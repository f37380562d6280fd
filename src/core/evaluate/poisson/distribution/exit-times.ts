export interface PerLine {
  lower: number;
  upper: number;
}

/** The distribution of the exit time at each line, in periods: the time in which the lines rise by one jump. */
export interface ExitTimeDistribution {
  /** Returns the probability of exit at one of the first `atomCount` times at which the lower line can be hit. */
  lowerCdf(atomCount: number): number;
  upperCdf(time: number): number;
  /** Returns the probabilities of those times. The list may be truncated; `lowerDensity` covers the omitted mass. */
  listLowerAtoms(atomCount: number): number[];
  lowerDensity(time: number): number;
  upperDensity(time: number): number;
  /** Requires `discount` > 0. */
  laplace(discount: number): PerLine;
}
