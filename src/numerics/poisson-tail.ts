import { poissonPmf } from './poisson-pmf';
import { integrateGauss } from './quadrature';
import { expm1MinusX } from './special';

/** From this count on, one Gauss rule is faster than summation. */
const MIN_QUADRATURE_COUNT = 100;
/** The integral is truncated where the integrand has decayed by a factor of at least e to this power. */
const CUTOFF_EXPONENT = 38;

export interface TailProbabilities {
  /** P(N < count). */
  below: number;
  /** P(N ≥ count). */
  atLeast: number;
}

/**
 * Returns both tails of N ~ Poisson(`mean`) at the integer `count`, to a relative error of about 1e-13, in bounded
 * time. The far tail (without the mean) is computed directly; the other exceeds 1/3 and is its complement.
 */
export function poissonTails(count: number, mean: number): TailProbabilities {
  if (count <= 0) return { below: 0, atLeast: 1 };
  const tail = count < MIN_QUADRATURE_COUNT ? sumFarTail(count, mean) : integrateFarTail(count, mean);
  return mean >= count ? { below: tail, atLeast: 1 - tail } : { below: 1 - tail, atLeast: tail };
}

function sumFarTail(count: number, mean: number): number {
  const isLowerTail = mean >= count;
  let index = isLowerTail ? count - 1 : count;
  let term = poissonPmf(index, mean);
  let sum = term;
  while (term > 1e-17 * sum) sum += term *= isLowerTail ? index-- / mean : mean / ++index;
  return sum;
}

/** The tail equals that of the gamma-distributed time of event `count`, whose density is integrated over log time. */
function integrateFarTail(count: number, mean: number): number {
  const direction = mean >= count ? 1 : -1;
  const slope = Math.abs(mean - count);
  // The curvature of a parabola that bounds the decay exponent from below over the range of integration.
  const curvature = direction > 0 ? mean : 0.7 * mean;
  const cutoff = (2 * CUTOFF_EXPONENT) / (slope + Math.sqrt(slope * slope + 2 * CUTOFF_EXPONENT * curvature));
  const integrand = (x: number): number => Math.exp(-slope * x - mean * expm1MinusX(direction * x));
  return count * poissonPmf(count, mean) * integrateGauss(integrand, 0, cutoff, 1, 32);
}
