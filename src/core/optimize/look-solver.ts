import { memoize } from '../../numerics/memoize';
import { evaluateLookLimits } from '../evaluate/looks/forward-pass';
import type { Bounds } from '../model/bounds';
import type { Model } from '../model/model';
import type { LookBoundary } from '../plan/boundary';
import { type Looks, roundLookTime } from '../plan/schedule';
import { runBackwardInduction } from './backward-induction';
import {
  type BayesProblem,
  type BayesSolver,
  type Candidate,
  createObjective,
  evaluateHypotheses,
  type HypothesisCharacteristics,
} from './bayes-problem';
import { createLatticeValueRatio, findLatticeRegion, type RelativeSavings } from './lattice-value';
import { iterateContinuationRegion } from './linear-solver';

/** Below this V/g, V has lost too many digits to cancellation. */
const MIN_VALUE_RATIO = 1e-5;
/** With more looks than this the saving is smoother, and its quadrature error is 1,000 times smaller. */
const SMOOTH_LOOK_COUNT = 100;

/** Solves for looks up to a deadline, by backward induction. */
export function createLookSolver(model: Model, looks: Looks, problem: BayesProblem): BayesSolver {
  const { costs, criterion, width, work } = problem;
  const { hypotheses, llr } = model;
  const solveFrom = (start: number): Candidate => {
    const { limits } = runBackwardInduction(model, looks, createObjective(hypotheses, costs, criterion, start));
    return createTableCandidate(model, looks, limits);
  };
  const evaluateFrom = (start: number): HypothesisCharacteristics => evaluateHypotheses(solveFrom(start), hypotheses);

  function computeSavings(start: number): RelativeSavings {
    const { pass } = runBackwardInduction(model, looks, createObjective(hypotheses, costs, criterion, start), true);
    return (z) => {
      const centered = start + pass.tilt * z;
      return Math.max(pass.computeSaving(z, centered >= 0), 0) * Math.exp(-Math.min(centered, 0));
    };
  }
  const getSavingsFromZero = memoize(() => computeSavings(0));
  const getSignalValueRatio = (start: number): number | null => {
    const ratio = Math.abs(start) < 2 * width ? 1 - getSavingsFromZero()(start) : 1;
    return ratio > (looks.count > SMOOTH_LOOK_COUNT ? MIN_VALUE_RATIO / 1000 : MIN_VALUE_RATIO) ? ratio : null;
  };
  const guessRegion = (): Bounds =>
    model.isDiscrete
      ? findLatticeRegion(llr.perUnit, getSavingsFromZero())
      : findLatticeRegion(width / 100, (index) => getSavingsFromZero()((index * width) / 100));
  return {
    solveFrom,
    getRegion: memoize(() => iterateContinuationRegion(costs, guessRegion(), () => evaluateFrom)),
    getValueRatio: model.isDiscrete
      ? createLatticeValueRatio(llr.perUnit, width, work, computeSavings)
      : getSignalValueRatio,
  };
}

/** Returns the candidate with these `limits` in grid coordinates, one pair per look. */
export function createTableCandidate(model: Model, looks: Looks, limits: readonly Bounds[]): Candidate {
  const getBoundary = (): LookBoundary => {
    const times = limits.map((_, look) => roundLookTime(looks.getTime(look)));
    const toColumn = (side: keyof Bounds): number[] =>
      limits.map((pair, look) => model.fromGrid(pair[side], times[look]));
    const [lower, upper] = [toColumn('lower'), toColumn('upper')];
    return { kind: 'looks', deadline: times[times.length - 1], times, lower, upper };
  };
  return { getBoundary, ...evaluateLookLimits(model, looks, limits) };
}
