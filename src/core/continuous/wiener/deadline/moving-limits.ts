/** The lower and the upper side. Each limit is measured outward from centered log odds 0, so the two share code. */
export const SIDES = [0, 1] as const;
export type SideIndex = (typeof SIDES)[number];

/** Returns 1 for the upper side and −1 for the lower. */
export function getSideSign(side: SideIndex): number {
  return 2 * side - 1;
}

/** Smooth limits on the log odds, as functions of the remaining time. Time is the variance of the log odds, k²t. */
export interface MovingLimits {
  /** The sides that can stop early. If there is only one, paths that reach `endTime` stop on the other. */
  readonly sides: readonly SideIndex[];
  /** The maximum stopping time. */
  readonly endTime: number;
  /** The limits are constant while more time than this remains. */
  readonly transientTime: number;
  /** An upper bound on the distance between the limits. */
  readonly width: number;
  /** The scale of a `GradedMesh` that resolves the limits, and its spacing in ξ. */
  readonly scale: number;
  readonly spacing: number;
  /** Returns the outward distance of a limit from centered log odds 0. */
  getLevel(side: SideIndex, remaining: number): number;
  /** Returns the derivative of `getLevel` with respect to `remaining`. */
  getSpeed(side: SideIndex, remaining: number): number;
}

/** Returns the spacing in ξ: finer for wide tests, which have sharper features. `isCoarse` gives about four digits. */
export function getMeshSpacing(width: number, isCoarse: boolean): number {
  return (isCoarse ? 0.4 : 0.15) / (1 + width / 25);
}
