import erfc from '@stdlib/math-base-special-erfc';
import erfcinv from '@stdlib/math-base-special-erfcinv';

const PEAK_DENSITY = 1 / Math.sqrt(2 * Math.PI);

export function normalDensity(z: number): number {
  return PEAK_DENSITY * Math.exp(-0.5 * z * z);
}

/** Returns P(Z ≤ z), with full relative accuracy in the lower tail. Use `normalCdf(-z)` for the upper tail. */
export function normalCdf(z: number): number {
  return 0.5 * erfc(-z * Math.SQRT1_2);
}

export function normalQuantile(probability: number): number {
  return -Math.SQRT2 * erfcinv(2 * probability);
}
