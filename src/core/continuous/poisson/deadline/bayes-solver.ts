import { memoize } from '../../../../numerics/memoize';
import { findRootBrent } from '../../../../numerics/roots';
import { clamp } from '../../../../numerics/special';
import { evaluateCountBoundary } from '../../../evaluate/poisson/deadline/distribution';
import type { Bounds } from '../../../model/bounds';
import type { Model } from '../../../model/model';
import {
  type BayesProblem,
  type BayesSolver,
  type Candidate,
  createObjective,
  isBayes,
} from '../../../optimize/bayes-problem';
import { createLatticeValueRatio, findLatticeRegion, type RelativeSavings } from '../../../optimize/lattice-value';
import { DeadlineInduction } from './backward-induction';
import { StoppingCosts } from './stopping-costs';

/** The count is truncated this many standard deviations, plus counts for skew, above its H1 mean at the deadline. */
const TRUNCATION_SDS = 12;
const SKEW_ALLOWANCE = 40;

/** Returns the Bayes solver for counts monitored in continuous time up to `deadline`. */
export function createPoissonDeadlineSolver(model: Model, problem: BayesProblem, deadline: number): BayesSolver {
  const { costs, criterion, width, work } = problem;
  const { perUnit: jump, slope } = model.llr;
  /** A Bayes test never continues at centered log odds of greater magnitude than this. */
  const maxLogOdds = 2 * (width + jump);
  const createCosts = (start: number): StoppingCosts =>
    new StoppingCosts(model, createObjective(model.hypotheses, costs, criterion, start), deadline);
  const runInduction = (start: number, base = 0): DeadlineInduction => {
    const stopping = createCosts(start);
    return new DeadlineInduction(stopping, base, stopping.getBreakEvenCount(deadline) - 1);
  };

  function runCriterionInduction(start: number): DeadlineInduction {
    const [stopping, events] = [createCosts(start), model.hypotheses.h1 * deadline];
    const maxCount = Math.ceil(events + TRUNCATION_SDS * Math.sqrt(events)) + SKEW_ALLOWANCE;
    const findFinalCount = (): number =>
      criterion.stopEarly === 'h0'
        ? stopping.findFinalCriticalCount(maxCount)
        : clamp(stopping.getBreakEvenCount(deadline), 1, maxCount);
    return new DeadlineInduction(stopping, 0, (criterion.finalCount ?? findFinalCount()) - 1);
  }

  function solveFrom(start: number): Candidate | null {
    if (isBayes(criterion) && !(Math.abs(start) < maxLogOdds)) return null;
    const boundary = (isBayes(criterion) ? runInduction(start) : runCriterionInduction(start)).getBoundary();
    return boundary && { getBoundary: () => boundary, ...evaluateCountBoundary(model, boundary) };
  }

  const computeSavings = (start: number): RelativeSavings => {
    const induction = runInduction(start, -Math.ceil((start + maxLogOdds) / jump));
    return (count) => induction.getSaving(start + jump * count < 0 ? 'h0' : 'h1', count) ?? 0;
  };

  /** Each threshold is within one jump of the lattice's; the brackets allow two, for rounding. */
  function findRegion(): Bounds {
    const { lower, upper } = findLatticeRegion(jump, computeSavings(0));
    const getGainOverH0 = (start: number): number => runInduction(start).getContinuationGain(0);
    const getSavingOverH1 = (start: number): number => runInduction(start).getSaving('h1', 0) ?? (start > 0 ? -1 : 1);
    const tolerance = 1e-11 * Math.min(width, jump * slope * deadline);
    return {
      lower: findRootBrent(getGainOverH0, lower - 2 * jump, Math.min(lower + jump, 0), tolerance),
      upper: findRootBrent(
        getSavingOverH1,
        Math.max(upper - jump, 0),
        Math.min(upper + 2 * jump, 2 * jump * slope * deadline),
        tolerance,
      ),
    };
  }

  const getValueRatio = createLatticeValueRatio(jump, width, work, computeSavings);
  return { solveFrom, getRegion: memoize(findRegion), getValueRatio };
}
