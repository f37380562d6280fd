import gammaln from '@stdlib/math-base-special-gammaln';
import { clamp, expm1MinusX } from './special';

const MIN_STIRLING_COUNT = 16;
const MAX_MEAN_FROM_ZERO = 100;

/** P(Poisson(mean) = count). Large counts use Loader's saddle-point form (2000), as ln(count!) loses precision. */
export function poissonPmf(count: number, mean: number): number {
  if (count === 0) return Math.exp(-mean);
  if (mean === 0) return 0;
  if (count < MIN_STIRLING_COUNT) return Math.exp(count * Math.log(mean) - mean - gammaln(count + 1));
  const inverse = 1 / (count * count);
  const stirlingError =
    (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse * (1 / 1680 - inverse / 1188)))) / count;
  const logRatio = mean < count / 2 ? Math.log(mean / count) : Math.log1p((mean - count) / count);
  return Math.exp(-stirlingError - count * expm1MinusX(logRatio)) / Math.sqrt(2 * Math.PI * count);
}

/** Sets `masses[i]` to P(Poisson(mean) = first + i) for i < `size`, by the recursion P(k) = P(k − 1) · mean / k. */
export function fillPoissonMasses(masses: Float64Array | number[], mean: number, first: number, size: number): void {
  // From the mode outwards only negligible masses underflow. With a small mean, P(0) is a safe and cheaper start.
  const start = mean < MAX_MEAN_FROM_ZERO ? 0 : clamp(Math.floor(mean) - first, 0, size - 1);
  let mass = (masses[start] = poissonPmf(first + start, mean));
  for (let index = start + 1; index < size; index++) masses[index] = mass *= mean / (first + index);
  for (let index = start; index > 0; index--) masses[index - 1] = (masses[index] * (first + index)) / mean;
}
