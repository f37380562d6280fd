import { clamp } from './special';

const MAX_ITERATIONS = 300;
/** Enough doublings for any positive step to span the range of finite doubles. */
const MAX_DOUBLINGS = 2200;

/** An iteration reached its limit or has no bracket. This is expected only for inputs near the ends of their range. */
export class ConvergenceError extends RangeError {}

/**
 * Returns the smallest x in [`lower`, `upper`] at which the increasing function `f` is at least 0, or `upper` if there
 * is none. Brackets from `guess` by doubling `step`, then applies Brent's method, or bisection for `'integer'`.
 */
export function bracketAndFindRoot(
  f: (x: number) => number,
  guess: number,
  step: number,
  lower = -Infinity,
  upper = Infinity,
  tolerance: number | 'integer' = 0,
): number {
  let near = clamp(guess, lower, upper);
  let fNear = f(near);
  const isDownward = fNear >= 0;
  for (let iteration = 0; iteration < MAX_DOUBLINGS; iteration++, step *= 2) {
    if (near === (isDownward ? lower : upper)) return near;
    const far = isDownward ? Math.max(near - step, lower) : Math.min(near + step, upper);
    const fFar = f(far);
    if (fFar >= 0 !== isDownward) {
      if (tolerance !== 'integer') return findRootBrent(f, near, far, tolerance, fNear, fFar);
      return isDownward ? bisectIntegers(f, far, near) : bisectIntegers(f, near, far);
    }
    near = far;
    fNear = fFar;
  }
  throw new ConvergenceError(`No sign change after ${MAX_DOUBLINGS} doublings: guess=${guess}, x=${near}`);
}

function bisectIntegers(f: (x: number) => number, lower: number, upper: number): number {
  for (let middle; (middle = Math.floor((lower + upper) / 2)) > lower && middle < upper;) {
    if (f(middle) >= 0) upper = middle;
    else lower = middle;
  }
  return upper;
}

/**
 * Returns a root of `f` between `from` and `to`, where its signs must differ, to within `tolerance` plus two ulps.
 * Brent's method (1973) keeps the bracket, so where `f` jumps across 0 it returns the discontinuity.
 */
export function findRootBrent(
  f: (x: number) => number,
  from: number,
  to: number,
  tolerance = 0,
  fFrom: number = f(from),
  fTo: number = f(to),
): number {
  if (fFrom === 0) return from;
  if (fTo === 0) return to;
  if (!(Math.sign(fFrom) === -Math.sign(fTo))) throw new ConvergenceError(`No sign change in [${from}, ${to}]`);
  let best = to;
  let fBest = fTo;
  let previous = from;
  let fPrevious = fFrom;
  let opposite = from;
  let fOpposite = fFrom;
  let step = to - from;
  let priorStep = step;
  for (;;) {
    if (Math.abs(fOpposite) < Math.abs(fBest)) {
      previous = best;
      fPrevious = fBest;
      best = opposite;
      fBest = fOpposite;
      opposite = previous;
      fOpposite = fPrevious;
    }
    const minStep = Number.EPSILON * Math.abs(best) + tolerance / 2 + Number.MIN_VALUE;
    const halfWidth = (opposite - best) / 2;
    if (fBest === 0 || !(Math.abs(halfWidth) > minStep)) return best;

    const trial = interpolateStep(best, fBest, previous, fPrevious, opposite, fOpposite);
    const isConverging =
      Math.abs(priorStep) >= minStep && Math.abs(fPrevious) > Math.abs(fBest) && Math.abs(trial / priorStep) < 0.5;
    const isAccepted = isConverging && trial / halfWidth > 0 && trial / halfWidth < 1.5;
    priorStep = isAccepted ? step : halfWidth;
    step = isAccepted ? trial : halfWidth;

    previous = best;
    fPrevious = fBest;
    best += Math.abs(step) > minStep ? step : Math.sign(halfWidth) * minStep;
    fBest = f(best);
    if (fBest > 0 === fOpposite > 0) {
      opposite = previous;
      fOpposite = fPrevious;
      step = priorStep = best - previous;
    }
  }
}

/** Returns the step from `x0` to the root of the secant, or of the inverse quadratic if the three points differ. */
function interpolateStep(x0: number, y0: number, x1: number, y1: number, x2: number, y2: number): number {
  if (x1 === x2) return ((x1 - x0) * y0) / (y0 - y1);
  return (x1 - x0) * (y0 / (y1 - y0)) * (y2 / (y1 - y2)) + (x2 - x0) * (y0 / (y2 - y0)) * (y1 / (y2 - y1));
}

/**
 * Returns the positive root of an increasing function by Newton's method, safeguarded by bisection of (`lower`,
 * `upper`). `getStep` returns f/f', or Infinity above the domain. Accurate to about 1e-15 for a simple root.
 */
export function findRootNewton(getStep: (x: number) => number, start: number, lower: number, upper: number): number {
  let x = start;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const step = getStep(x);
    // Convergence is quadratic, so the remaining error is about step².
    if (Math.abs(step) <= 1e-9 * Math.min(x, 1)) return x - step;
    if (step > 0) upper = x;
    else lower = x;
    if (upper - lower <= 1e-15 * x) return x;
    x = x - step > lower && x - step < upper ? x - step : (lower + upper) / 2;
  }
  throw new ConvergenceError(`Newton's method did not converge in ${MAX_ITERATIONS} iterations: [${lower}, ${upper}]`);
}
