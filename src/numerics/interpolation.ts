import { clamp } from './special';

/** Returns the barycentric weights of `size` equally spaced points: binomial coefficients with alternating signs. */
export function computeBarycentricWeights(size: number): number[] {
  const weights = [1];
  for (let index = 1; index < size; index++) weights.push((-weights[index - 1] * (size - index)) / index);
  return weights;
}

/** Evaluates, at the fractional `index`, the polynomial through the nearest `weights.length` of `values`. */
export function interpolateBarycentric(values: ArrayLike<number>, index: number, weights: readonly number[]): number {
  const from = clamp(Math.floor(index) - weights.length / 2 + 1, 0, values.length - weights.length);
  let sum = 0;
  let weightSum = 0;
  for (let point = 0; point < weights.length; point++) {
    if (index === from + point) return values[index];
    const weight = weights[point] / (index - from - point);
    sum += weight * values[from + point];
    weightSum += weight;
  }
  return sum / weightSum;
}
