import { normalCdf } from '../../../numerics/normal';
import type { Hypothesis } from '../../model/model';
import { isBayes } from '../bayes-problem';
import { getRequiredLlrVariance } from '../fixed-sample-size';
import type { ContinuousSolver, PlanOptimizer } from '../plan-optimizer';
import { guessMultipliers } from './initial-guess';
import { solveKieferWeiss } from './kiefer-weiss';
import {
  MIN_MULTIPLIER,
  type MultiplierGuess,
  solveLagrangeMultipliers,
  type TargetSolution,
} from './lagrange-multipliers';
import { TargetSearch } from './target-search';

/** As a fraction of the distance between the hypotheses. The worst mean time is then accurate to 2e-5. */
const KIEFER_WEISS_TOLERANCE = 2e-3;
/** Relative to the targets: for the result, on coarse plans, in the first stage, and to test whether a plan exists. */
const TOLERANCES = { final: 3e-8, coarse: 1e-5, initial: 2e-3, feasibility: 2e-2 };
/** A safety factor: the error with a constant limit only approximates that with the optimal limit. */
const INACTIVE_TARGET_FRACTION = 0.6;

/** A `ContinuousSolver` with optional aids to the search for error targets. */
export interface ContinuousTargetSolver extends ContinuousSolver {
  /** Replaces the default search for the Lagrange multipliers. */
  solveTargets?(search: TargetSearch, guess: MultiplierGuess, tolerance?: number): TargetSolution | null;
  /** Set if a criterion with `isCoarse` is solved much faster. */
  hasCoarseMode?: true;
}

/** Returns the plan for error targets in continuous time, up to a deadline of at least `minDeadline`. */
export function searchContinuousTime(search: TargetSearch, minDeadline: number): TargetSolution | null {
  const { model, criterion } = search.optimizer;
  const side = getOuterSide(search.optimizer);
  const best = side ? null : solveCoarseToFine(search, minDeadline);
  if (best || (isBayes(criterion) && !search.request.isMinimax)) return best;
  // At some parameter values, an early verdict helps only as an immediate randomized decision. There is no
  // randomization here, so its limit may not converge. The plans for nearby criteria are then compared.
  const solutions: (TargetSolution | null)[] = [];
  if (side) {
    // Outside the hypotheses: the plan with both limits, if a coarse search finds it, and the plan with one limit.
    const coarse = toCoarseSearch(search);
    const approximate = solveFromGuess(coarse, guessMultipliers(coarse, minDeadline), TOLERANCES.feasibility);
    solutions.push(approximate && solveCoarseToFine(search, minDeadline, approximate));
    solutions.push(solveCoarseToFine(search.derive({ stopEarly: side }), minDeadline));
  }
  if (!solutions[0]) {
    const early = side ?? criterion.stopEarly;
    const fastestAt = early === 'both' ? [model.hypotheses.h0, model.hypotheses.h1] : [model.hypotheses[early]];
    const averageSearch = new TargetSearch(search.optimizer, { ...search.request, isMinimax: false });
    solutions.push(solveCoarseToFine(averageSearch.derive({ fastestAt }), minDeadline));
  }
  const found = solutions.filter((solution) => solution !== null);
  const fastest = found.sort((one, other) => search.computeMeanTime(one) - search.computeMeanTime(other)).at(0);
  return fastest ? { ...fastest, meanTimeLowerBound: 0 } : null;
}

/** Returns the hypothesis beyond which all `fastestAt` values lie, for a test with two limits. */
function getOuterSide({ model, criterion: { fastestAt, stopEarly } }: PlanOptimizer): Hypothesis | null {
  const { h0, h1 } = model.hypotheses;
  if (stopEarly !== 'both' || !fastestAt) return null;
  if (fastestAt.every((theta) => model.getTilt(theta, h1) > 0)) return 'h1';
  return fastestAt.every((theta) => model.getTilt(theta, h0) < 0) ? 'h0' : null;
}

function getContinuousSolver({ optimizer }: TargetSearch): ContinuousTargetSolver {
  return optimizer.continuousSolver as ContinuousSolver;
}

function toCoarseSearch(search: TargetSearch): TargetSearch {
  return getContinuousSolver(search).hasCoarseMode ? search.derive({ isCoarse: true }) : search;
}

function solveFromGuess(search: TargetSearch, guess: MultiplierGuess, tolerance: number): TargetSolution | null {
  return (getContinuousSolver(search).solveTargets ?? solveLagrangeMultipliers)(search, guess, tolerance);
}

/**
 * If one verdict is deferred to a deadline so late that even a constant limit meets its target, that target is
 * inactive. If time also counts under the deferred hypothesis, an early error saves the wait.
 */
function guessForInactiveTarget(search: TargetSearch, minDeadline: number): MultiplierGuess | null {
  const { optimizer, targets, timeWeights } = search;
  const { stopEarly } = optimizer.criterion;
  if (stopEarly === 'both') return null;
  const [early, late] = stopEarly === 'h1' ? (['falseAlarm', 'miss'] as const) : (['miss', 'falseAlarm'] as const);
  const deadline = optimizer.schedule.deadline as number;
  const variance = (getRequiredLlrVariance(targets) * deadline) / minDeadline;
  const lateErrorEstimate = normalCdf((-Math.log(targets[early]) - variance / 2) / Math.sqrt(variance));
  if (lateErrorEstimate > INACTIVE_TARGET_FRACTION * targets[late]) return null;
  const deferredTheta = optimizer.model.hypotheses[stopEarly === 'h1' ? 'h0' : 'h1'];
  const weight = timeWeights.reduce((sum, term) => sum + (term.theta === deferredTheta ? term.weight : 0), 0);
  const multipliers = { falseAlarm: MIN_MULTIPLIER * minDeadline, miss: MIN_MULTIPLIER * minDeadline };
  multipliers[early] = (1 - weight) / optimizer.rates.information + weight * targets[early] * deadline;
  return {
    multipliers,
    jacobian: [
      [1, 0],
      [0, 1],
    ],
  };
}

/** Solves on coarse plans to a loose tolerance, and then refines. */
function solveCoarseToFine(search: TargetSearch, minDeadline: number, guess?: MultiplierGuess): TargetSolution | null {
  const coarse = toCoarseSearch(search);
  if (!search.request.isMinimax) {
    guess ??= guessForInactiveTarget(search, minDeadline) ?? guessMultipliers(coarse, minDeadline);
    const approximate = coarse === search ? null : solveFromGuess(coarse, guess, TOLERANCES.initial);
    return approximate ? refineSolution(search, approximate, coarse) : solveFromGuess(search, guess, TOLERANCES.final);
  }
  const approximate = solveKieferWeiss(coarse, KIEFER_WEISS_TOLERANCE, (atTheta, last: TargetSolution | null) =>
    solveFromGuess(atTheta, last ?? guessMultipliers(atTheta, minDeadline), TOLERANCES.initial),
  );
  return approximate && refineSolution(search.derive({ fastestAt: [approximate.theta] }), approximate);
}

/** A Jacobian recomputed on coarse plans saves a step or two on fine ones. */
function refineSolution(
  search: TargetSearch,
  guess: MultiplierGuess,
  coarse = toCoarseSearch(search),
): TargetSolution | null {
  const refined = coarse === search ? null : solveFromGuess(coarse, { ...guess, jacobian: null }, TOLERANCES.coarse);
  const { multipliers } = refined ?? guess;
  return solveFromGuess(search, { multipliers, jacobian: refined?.jacobian ?? guess.jacobian }, TOLERANCES.final);
}
