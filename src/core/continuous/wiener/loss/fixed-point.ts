import {
  computeTwoActionInterval,
  type ContinuationInterval,
  getLowerEnd,
  getUpperEnd,
  type TerminalAction,
} from './terminal-loss';

const MAX_ITERATIONS = 60;

/** Newton's method is tried if a step is larger than this fraction of the previous one. */
const SLOW_CONVERGENCE_RATIO = 0.3;

/**
 * Returns the interval whose end actions are optimal at its ends, by alternately optimizing the actions and the ends.
 * Each update lowers the risk. Near a critical M that converges slowly, and Newton's method is used.
 */
export function solveIntervalFixedPoint(
  start: ContinuationInterval,
  optimizeAction: (action: TerminalAction, logOdds: number) => TerminalAction,
  M: number,
): ContinuationInterval {
  let interval = start;
  const computeStep = (from: number, to: number): FixedPointStep | null => {
    const [lower, upper] = [optimizeAction(interval.lower, from), optimizeAction(interval.upper, to)];
    if (!(lower.h0 < upper.h0 && lower.h1 > upper.h1)) return null;
    const next = computeTwoActionInterval(lower, upper, M);
    const residuals = [getLowerEnd(next) - from, getUpperEnd(next) - to];
    return { from, to, next, residuals, size: Math.hypot(...residuals) };
  };
  let previousSize = Infinity;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const fixedPoint = computeStep(getLowerEnd(interval), getUpperEnd(interval));
    if (!fixedPoint) break;
    const newton =
      fixedPoint.size > SLOW_CONVERGENCE_RATIO * previousSize ? computeNewtonStep(fixedPoint, computeStep) : null;
    const step = newton && newton.size < fixedPoint.size ? newton : fixedPoint;
    interval = step.next;
    if (step.size < 1e-14 || (step.size >= previousSize && step.size < 1e-9)) break;
    previousSize = step.size;
  }
  return interval;
}

/** `next` is the interval for the optimal actions at `from` and `to`; `residuals` are its ends minus those two. */
interface FixedPointStep {
  from: number;
  to: number;
  next: ContinuationInterval;
  residuals: number[];
  size: number;
}

function computeNewtonStep(
  { from, to, residuals }: FixedPointStep,
  computeStep: (from: number, to: number) => FixedPointStep | null,
): FixedPointStep | null {
  const delta = 1e-4 * Math.min(to - from, 1);
  const [byLower, byUpper] = [computeStep(from + delta, to), computeStep(from, to + delta)].map((step) =>
    residuals.map((residual, end) => ((step?.residuals[end] ?? NaN) - residual) / delta),
  );
  const determinant = byLower[0] * byUpper[1] - byUpper[0] * byLower[1];
  const lowerShift = (byUpper[0] * residuals[1] - byUpper[1] * residuals[0]) / determinant;
  const upperShift = (byLower[1] * residuals[0] - byLower[0] * residuals[1]) / determinant;
  return Math.hypot(lowerShift, upperShift) < (to - from) / 3 ? computeStep(from + lowerShift, to + upperShift) : null;
}
