import { ConvergenceError } from '../../numerics/roots';
import { evaluateLines } from '../evaluate/looks/linear-plan';
import { type Bounds, containsStrictly } from '../model/bounds';
import type { Model } from '../model/model';
import type { Looks } from '../plan/schedule';
import {
  type BayesSolver,
  computeContinuationRegion,
  evaluateHypotheses,
  type HypothesisCharacteristics,
} from './bayes-problem';
import type { Costs } from './problem';

const MAX_ITERATIONS = 200;
/** Relative change at which the iteration stops. The next change would be about its square. */
const REGION_TOLERANCE = 1e-7;

const EMPTY_REGION: Bounds = { lower: 0, upper: 0 };

/** Solves for evenly spaced looks with no deadline: two lines. A `guess` close to their limits saves iterations. */
export function createLinearSolver(model: Model, looks: Looks, costs: Costs, guess: Bounds): BayesSolver {
  const region = iterateContinuationRegion(costs, guess, (limits) => {
    const createCandidate = evaluateLines(model, looks, limits);
    return (start) => evaluateHypotheses(createCandidate(start), model.hypotheses);
  });
  const solveFrom = evaluateLines(model, looks, region ?? EMPTY_REGION);
  return { solveFrom, getRegion: () => region, getValueRatio: () => null };
}

/**
 * Finds the continuation region by Dinkelbach's iteration: move each limit to where the plan that starts on it ties
 * with stopping. Every iterate lies inside the true region; the width doubles until it is close, and convergence is
 * then quadratic. `createEvaluator` may use the current limits as the plan's own.
 */
export function iterateContinuationRegion(
  costs: Costs,
  guess: Bounds,
  createEvaluator: (limits: Bounds) => (start: number) => HypothesisCharacteristics,
): Bounds | null {
  let limits = guess;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const evaluateFrom = createEvaluator(limits);
    // A guess may be too wide, but later iterates are not: only rounding could narrow them.
    const inner = iteration === 0 ? EMPTY_REGION : limits;
    const next = {
      lower: Math.min(computeContinuationRegion(costs, evaluateFrom(limits.lower)).lower, inner.lower),
      upper: Math.max(computeContinuationRegion(costs, evaluateFrom(limits.upper)).upper, inner.upper),
    };
    const change = Math.abs(next.lower - limits.lower) + Math.abs(next.upper - limits.upper);
    limits = next;
    if (change <= REGION_TOLERANCE * (next.upper - next.lower)) return containsStrictly(limits, 0) ? limits : null;
  }
  throw new ConvergenceError(
    `The continuation region did not converge: iterations=${MAX_ITERATIONS}, lower=${limits.lower}, upper=${limits.upper}, tolerance=${REGION_TOLERANCE}`,
  );
}
