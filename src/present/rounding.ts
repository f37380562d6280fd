// Rounding for numbers that users act on: each keeps enough digits for the action to be correct.
import type { Bounds } from '../core/index';
import { formatNumber } from '../numerics/format';
import { roundToSignificantDigits } from '../numerics/round-numbers';
import { logistic } from '../numerics/special';

const MIN_DIGITS = 4;
/** Significant digits that round-trip any double. */
export const MAX_DIGITS = 17;

/**
 * Rounds `value` to the fewest significant digits, at least 4, that pass `isAcceptable`. Integer parts below 1e7 are
 * kept in full.
 */
export function roundToFewestDigits(value: number, isAcceptable: (rounded: number) => boolean): number {
  const integerDigits = Math.abs(value) < 1e7 ? Math.abs(value).toFixed(0).length : 0;
  for (let digits = Math.max(MIN_DIGITS, integerDigits); digits < MAX_DIGITS; digits++) {
    const rounded = roundToSignificantDigits(value, digits);
    if (isAcceptable(rounded)) return rounded;
  }
  return value;
}

export function roundWithin(value: number, tolerance: number): number {
  // A solver's residual for an exact 0 would otherwise print with four digits.
  if (Math.abs(value) < tolerance / 100) return 0;
  return roundToFewestDigits(value, (rounded) => Math.abs(rounded - value) <= tolerance);
}

/** Formats an already rounded `value` without dropping digits. */
export function formatAllDigits(value: number): string {
  return formatNumber(value, MAX_DIGITS);
}

/** Formats `probability` as a percentage with enough digits that its complement also has three correct digits. */
export function formatRandomizationProbability(probability: number): string {
  return `${formatAllDigits(roundWithin(100 * probability, 5e-2 * Math.min(probability, 1 - probability)))}%`;
}

/**
 * Formats a probability threshold, rounded away from the continuation region, so that a prior equal to the printed
 * value decides immediately.
 */
export function formatThreshold(probability: number, end: 'lower' | 'upper'): string {
  return formatAllDigits(roundDirected(end, probability, Math.min(1e-3 * probability, 0.1 * (1 - probability))));
}

/** Formats an interval of log odds as "between" its two probability thresholds. */
export function formatRegion({ lower, upper }: Bounds): string {
  return `between ${formatThreshold(logistic(lower), 'lower')} and ${formatThreshold(logistic(upper), 'upper')}`;
}

/** Rounds `value` down ('lower') or up ('upper') to a multiple of the largest power of ten ≤ `tolerance`. */
export function roundDirected(end: 'lower' | 'upper', value: number, tolerance: number): number {
  if (!(tolerance > 1e-14 * Math.abs(value))) return value;
  const sign = end === 'upper' ? 1 : -1;
  const step = 10 ** Math.floor(Math.log10(tolerance));
  // The 1e-9 keeps a value that is a multiple of `step` up to floating-point error.
  return roundToSignificantDigits(sign * Math.ceil((sign * value) / step - 1e-9) * step, 15);
}
