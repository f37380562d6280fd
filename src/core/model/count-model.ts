import { clamp } from '../../numerics/special';
import { LATTICE } from './lattice';

/** Replaces an infinite log ratio: its exponential is finite, and its product with 0 events is 0. */
const MAX_LOG_RATIO = 700;

/** The base of models whose X is a count, which is its own grid coordinate. */
export abstract class CountModel {
  readonly isDiscrete = true;
  readonly intensity = 1;
  readonly grid = LATTICE;

  toGrid(count: number): number {
    return count;
  }

  fromGrid(count: number): number {
    return count;
  }
}

/** Returns ln(value / reference), to full relative accuracy where the two are close. */
export function computeLogRatio(value: number, reference: number): number {
  if (value === reference) return 0;
  const ratio =
    value > reference ? Math.log1p((value - reference) / reference) : -Math.log1p((reference - value) / value);
  return clamp(ratio, -MAX_LOG_RATIO, MAX_LOG_RATIO);
}
