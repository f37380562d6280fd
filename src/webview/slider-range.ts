import { roundToSignificantDigits } from '../numerics/round-numbers';

export interface SliderRange {
  min: number;
  max: number;
  step: number;
}

/** Returns a range from 0 to about `2 * value`, in 100 to 1,000 power-of-ten steps; [−1, 1] if `value` is 0. */
export function computeSliderRange(value: number): SliderRange {
  if (value === 0) return { min: -1, max: 1, step: 0.01 };
  const span = Math.min(2 * Math.abs(value), 1e308);
  // Parsed from decimal strings, so that each number is the double nearest to the short decimal written to the file.
  const exponent = Math.max(Math.floor(Math.log10(span)) - 2, -300);
  const end = Number(`${Math.ceil(span / 10 ** exponent - 1e-9) || 1}e${exponent}`);
  const step = Number(`1e${exponent}`);
  return value > 0 ? { min: 0, max: end, step } : { min: -end, max: 0, step };
}

/** Returns `value + step` rounded to 12 significant digits, which hides the floating-point error. */
export function addStep(value: number, step: number): number {
  return roundToSignificantDigits(value + step, 12);
}
