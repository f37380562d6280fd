import { ConvergenceError } from './roots';
import { clamp } from './special';

const MAX_ITERATIONS = 200;
const GOLDEN_SECTION = 0.381966;

export interface EvaluatedPoint {
  x: number;
  value: number;
}

/**
 * Maximizes a unimodal `f` on [`lower`, `upper`], starting from three increasing `points` near the maximum. Expands
 * uphill until the maximum is bracketed, then takes parabolic steps with a golden-section fallback (Brent 1973).
 * `f` must be positive: values are compared with a relative tolerance.
 */
export function findMaximum(
  f: (x: number) => number,
  points: readonly [number, number, number],
  { lower, upper }: { lower: number; upper: number },
  tolerance: number,
): EvaluatedPoint {
  const evaluatePoint = (x: number): EvaluatedPoint => ({ x, value: f(x) });
  let [left, best, right] = points.map(evaluatePoint);
  let [second, third] = [left, right];
  for (let iteration = 0, lastStep = Infinity, earlierStep = Infinity; iteration < MAX_ITERATIONS; iteration++) {
    const uphill = [left, right].find((end) => end.value > best.value * (1 + Number.EPSILON * 8));
    if (uphill) {
      const nextX = clamp(uphill.x + 2 * (uphill.x - best.x), lower, upper);
      if (Math.abs(uphill.x - best.x) < tolerance) return uphill;
      // At an end of the range, evaluate a point just inside it.
      const triple = [best, uphill, evaluatePoint(nextX === uphill.x ? uphill.x + (best.x - uphill.x) / 20 : nextX)];
      [left, best, right] = triple.sort((a, b) => a.x - b.x);
      [second, third] = [left, right];
      continue;
    }
    const [near, far] = [second.x - best.x, third.x - best.x];
    const [nearSlope, farSlope] = [(second.value - best.value) / near, (third.value - best.value) / far];
    const parabolic = (near * farSlope - far * nearSlope) / (2 * (farSlope - nearSlope));
    if (Math.abs(parabolic) < tolerance && iteration > 0 && Math.abs(near) < 1e3 * tolerance) return best;
    if (right.x - left.x < 4 * tolerance || Math.min(left.value, right.value) >= best.value * (1 - 1e-13)) return best;
    const longerSide = right.x - best.x > best.x - left.x ? right.x - best.x : left.x - best.x;
    const isInside = best.x + parabolic > left.x && best.x + parabolic < right.x;
    const proposed = isInside && Math.abs(parabolic) < earlierStep / 2 ? parabolic : GOLDEN_SECTION * longerSide;
    const step = Math.abs(proposed) < tolerance ? Math.sign(longerSide) * tolerance : proposed;
    [earlierStep, lastStep] = [lastStep, Math.abs(step)];
    const probe = evaluatePoint(best.x + step);
    const worse = probe.value > best.value ? best : probe;
    if (worse === best) best = probe;
    if (worse.x < best.x) left = worse;
    else right = worse;
    [second, third] = [second, third, worse].sort((a, b) => b.value - a.value);
  }
  throw new ConvergenceError(`Maximization did not converge in ${MAX_ITERATIONS} iterations: [${left.x}, ${right.x}]`);
}
