import { logistic } from '../../numerics/special';
import type { Bounds } from '../model/bounds';

/** 1 − V/g at time 0, at the start plus an integer number of `jumps`. */
export type RelativeSavings = (jumps: number) => number;

/** Below this V/g, V has lost too many digits to cancellation. */
const MIN_VALUE_RATIO = 1e-9;
/** With more starts per jump than this, solving for each point of a chart is no slower. */
const MAX_OFFSETS = 64;
/** Multiplications to spend on a finer grid than a chart needs. */
const REFINEMENT_WORK = 3e7;

/**
 * Returns V/g as a function of the start, for charts. One backward pass gives V at starts that are an integer number of
 * jumps apart, so a few passes fill a fine grid, on which V is interpolated linearly in the prior probability.
 */
export function createLatticeValueRatio(
  jump: number,
  width: number,
  work: number,
  computeSavings: (start: number) => RelativeSavings,
): (start: number) => number | null {
  const offsetCount = Math.ceil(Math.max(jump / (0.004 * Math.min(width, 2)), REFINEMENT_WORK / work));
  const spacing = jump / offsetCount;
  const passes: RelativeSavings[] = [];
  const getSaving = (point: number): number => {
    const jumps = Math.floor(point / offsetCount);
    const offset = point - jumps * offsetCount;
    return (passes[offset] ??= computeSavings(offset * spacing))(jumps);
  };
  /** Returns V at a grid point, with both error costs equal to 1. */
  const getValue = (point: number): number => (1 - getSaving(point)) * logistic(-Math.abs(point * spacing));
  const interpolateRatio = (start: number): number => {
    let point = Math.floor(start / spacing);
    // V has a kink at each end of the region, so the last cell extrapolates from its neighbor.
    if (getSaving(point) <= 0) point++;
    else if (getSaving(point + 1) <= 0) point--;
    if (getSaving(point) <= 0 || getSaving(point + 1) <= 0) return 1;
    // Converts the fraction of the cell from log odds to probability.
    const oddsFraction = Math.expm1(start - point * spacing) / Math.expm1(spacing);
    const fraction = oddsFraction * (logistic(-start) / logistic(-(point + 1) * spacing));
    return ((1 - fraction) * getValue(point) + fraction * getValue(point + 1)) / logistic(-Math.abs(start));
  };
  return (start) => {
    if (Math.abs(start) > 2 * (width + jump)) return 1;
    const ratio = offsetCount > MAX_OFFSETS ? 1 - computeSavings(start)(0) : interpolateRatio(start);
    return ratio > MIN_VALUE_RATIO ? Math.min(ratio, 1) : null;
  };
}

/** Returns the outermost starts, at multiples of `jump`, from which continuing is optimal. */
export function findLatticeRegion(jump: number, getSaving: RelativeSavings): Bounds {
  let [min, max] = [0, 0];
  while (getSaving(min - 1) > 0) min--;
  while (getSaving(max + 1) > 0) max++;
  return { lower: min * jump, upper: max * jump };
}
