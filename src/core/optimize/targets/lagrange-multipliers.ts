import { type Jacobian, type Residual, solveBroyden, type Vector2 } from '../../../numerics/broyden';
import { computeContinuationRegion, isBayes } from '../bayes-problem';
import type { Randomization } from '../design';
import type { SelectedPlan } from '../plan-optimizer';
import { applyRandomization } from '../randomization';
import { type DualPoint, maximizeDual } from './dual';
import {
  evaluateLagrangian,
  type Multipliers,
  type PlanScore,
  scaleMultipliers,
  type TargetSearch,
} from './target-search';

/** Relative errors in the two targets: the one aimed at, and the greatest that counts as converged. */
const DEFAULT_TOLERANCE = 2e-9;
const ACCEPTED_ERROR = 1e-7;
/** How far above the guess the multipliers may go: only targets at the very limit of a deadline need more. */
const MAX_MULTIPLIER_GROWTH = 1e11;
/** As a fraction of the mean time: a target with a smaller multiplier is inactive, and its error falls below it. */
export const MIN_MULTIPLIER = 1e-6;
/** A randomization between both decisions can lose the digits of a tiny target. Such a plan is rejected. */
const MAX_TARGET_EXCESS = 1e-6;

/** The start of a search. `jacobian` is that of the two residuals in the logarithms of the multipliers. */
export interface MultiplierGuess {
  multipliers: Multipliers;
  jacobian: Jacobian | null;
}

/** Multipliers whose plan meets the targets, after the randomization if there is one. */
export interface MultiplierSolution extends MultiplierGuess {
  randomization: Randomization | null;
}

export type TargetSolution = SelectedPlan & MultiplierGuess;

/** Applies `step` to the logarithms of the multipliers, or to coordinates in which the errors are nearer linear. */
export type MultiplierUpdate = (from: Multipliers, step: Vector2, maxSum: number) => Multipliers;

type Iterate = MultiplierSolution & Residual;

/** Returns the plan whose errors equal the targets. `createUpdate` gives the coordinates for steps near a point. */
export function solveLagrangeMultipliers(
  search: TargetSearch,
  guess: MultiplierGuess,
  tolerance = DEFAULT_TOLERANCE,
  createUpdate?: (from: MultiplierGuess) => MultiplierUpdate,
): TargetSolution | null {
  const { optimizer, priorLogOdds } = search;
  const solution = findMultipliers(search, guess, tolerance, createUpdate);
  if (!solution) return null;
  const { costs, start } = search.toCosts(solution.multipliers);
  const selected = { ...optimizer.buildFinalCandidate(costs, start), ...solution, costs, priorLogOdds };
  const { ratios } = search.computeScore(applyRandomization(selected.characteristics, solution.randomization), null);
  return Math.max(ratios.falseAlarm, ratios.miss) < 1 + Math.max(MAX_TARGET_EXCESS, 2 * tolerance) ? selected : null;
}

/** For errors continuous in the multipliers: Broyden's method, restarted from the dual's maximum if it stalls. */
export function findMultipliers(
  search: TargetSearch,
  guess: MultiplierGuess,
  tolerance = DEFAULT_TOLERANCE,
  createUpdate: (from: MultiplierGuess) => MultiplierUpdate = () => scaleMultipliers,
): MultiplierSolution | null {
  const acceptedError = Math.max(tolerance, ACCEPTED_ERROR);
  const maxSum = MAX_MULTIPLIER_GROWTH * (guess.multipliers.falseAlarm + guess.multipliers.miss);
  const deadline = search.optimizer.schedule.deadline ?? Infinity;
  const refine = (from: MultiplierGuess): Iterate => {
    const update = createUpdate(from);
    const takeStep = (point: Iterate, step: Vector2): Iterate =>
      computeResidual(search, update(point.multipliers, step, maxSum));
    const options = { jacobian: from.jacobian, tolerance, noiseFloor: ACCEPTED_ERROR / 10 };
    const found = solveBroyden(computeResidual(search, from.multipliers), takeStep, options);
    return { ...found.best, jacobian: found.jacobian };
  };
  const refineOrRelease = (from: MultiplierGuess): Iterate => {
    const point = refine(from);
    const released = point.norm < acceptedError ? null : releaseSlackTarget(search, point);
    const alternative = released && refine(released);
    return alternative && alternative.norm < acceptedError ? alternative : point;
  };
  let best = refineOrRelease(guess);
  for (const dualTolerance of [1e-4, 1e-8, 1e-14].filter((candidate) => candidate > tolerance ** 2)) {
    if (best.norm < acceptedError) break;
    const dual = maximizeDual(
      (multipliers) => evaluateDual(search, multipliers),
      {
        points: [evaluateDual(search, Number.isFinite(best.norm) ? best.multipliers : guess.multipliers)],
        radius: 0.5,
        tolerance: dualTolerance,
      },
      ({ bound, best: { multipliers } }) => bound > deadline || multipliers.falseAlarm + multipliers.miss > maxSum,
    );
    if (dual.bound > deadline) return null;
    best = refineOrRelease({ multipliers: dual.best.multipliers, jacobian: null });
  }
  return best.norm < acceptedError ? best : null;
}

/** The error of an inactive target barely depends on its multiplier, so the search stalls above `MIN_MULTIPLIER`. */
function releaseSlackTarget({ optimizer }: TargetSearch, { multipliers, residuals }: Iterate): MultiplierGuess | null {
  const side = residuals[0] > residuals[1] ? 'falseAlarm' : 'miss';
  if (isBayes(optimizer.criterion) || !(Math.max(...residuals) > 0)) return null;
  const minMultiplier = (MIN_MULTIPLIER * (optimizer.schedule.deadline as number)) / 2;
  return { multipliers: { ...multipliers, [side]: minMultiplier }, jacobian: null };
}

/** Returns the dual bound on the mean time of any test within the targets, maximized to the relative `tolerance`. */
export function computeMeanTimeLowerBound(
  search: TargetSearch,
  initialMultipliers: readonly Multipliers[],
  tolerance: number,
): number {
  const points = initialMultipliers.map((multipliers) => evaluateDual(search, multipliers));
  const options = { points, radius: 0.5, tolerance };
  const evaluate = (multipliers: Multipliers): DualPoint => evaluateDual(search, multipliers);
  return Math.max(maximizeDual(evaluate, options, () => false).bound, 0);
}

/** Only a Bayes test may decide immediately, since only it is randomized. */
function evaluateDual(search: TargetSearch, multipliers: Multipliers): DualPoint {
  const { optimizer } = search;
  const { costs, start } = search.toCosts(multipliers);
  const evaluated = optimizer.findCandidate(costs, start);
  const observing = evaluated && search.computeScore(evaluated.characteristics, evaluated.candidate);
  const immediate = search.computeScore(optimizer.evaluateBestDecision(start), null);
  const getLagrangian = (score: PlanScore): number => evaluateLagrangian(score, multipliers);
  const observes = observing && (!isBayes(optimizer.criterion) || getLagrangian(observing) < getLagrangian(immediate));
  return { ...(observes ? observing : immediate), multipliers };
}

/**
 * Returns the complementarity residuals. Randomizing with an immediate decision can raise any plan's errors to the
 * targets. For each decision, either it has probability 0, or its Lagrangian equals that of observing: the smaller of
 * the two slacks is 0. Without randomization, either the error equals its target or its multiplier is minimal.
 */
function computeResidual(search: TargetSearch, multipliers: Multipliers): Iterate {
  const { costs, start } = search.toCosts(multipliers);
  const evaluated = search.optimizer.findCandidate(costs, start);
  if (!evaluated) return { multipliers, jacobian: null, residuals: [NaN, NaN], norm: Infinity, randomization: null };
  const { characteristics } = evaluated;
  const { ratios, meanTime } = search.computeScore(characteristics, evaluated.candidate);
  const { falseAlarm, miss } = search.targets;
  const canRandomize = isBayes(search.optimizer.criterion);
  const powerGap = characteristics.h1.probability.h1 - characteristics.h0.probability.h1;
  const testProbability = canRandomize ? (1 - falseAlarm - miss) / powerGap : 1;
  const errorSlack = [ratios.falseAlarm, ratios.miss].map((ratio) => -Math.log(testProbability * ratio));
  const { lower, upper } = computeContinuationRegion(costs, characteristics);
  const getLogSlack = (key: keyof Multipliers): number => Math.log(multipliers[key] / (MIN_MULTIPLIER * meanTime));
  const multiplierSlack = canRandomize
    ? [upper - start, start - lower]
    : [getLogSlack('falseAlarm'), getLogSlack('miss')];
  const gaps: Vector2 = [Math.min(errorSlack[0], multiplierSlack[0]), Math.min(errorSlack[1], multiplierSlack[1])];
  const [toH1, toH0] = [falseAlarm, miss].map((target, side) =>
    canRandomize && errorSlack[side] > ACCEPTED_ERROR ? -target * Math.expm1(-errorSlack[side]) : 0,
  );
  const randomization = toH1 + toH0 > 0 ? createRandomization(toH1, toH0) : null;
  // The errors differ from the targets by the residuals and, without randomization, by the test probability.
  const size = Math.max(Math.abs(gaps[0]), Math.abs(gaps[1]), randomization ? 0 : Math.abs(testProbability - 1));
  return { multipliers, jacobian: null, residuals: gaps, norm: Number.isNaN(size) ? Infinity : size, randomization };
}

/** A skip probability too small to be exact as 1 minus a double is rounded down, to stay within the targets. */
function createRandomization(toH1: number, toH0: number): Randomization {
  const skipProbability = toH1 + toH0;
  const nearest = 1 - skipProbability;
  const testProbability = 1 - nearest > skipProbability ? nearest + Number.EPSILON / 2 : nearest;
  return { testProbability, h1Probability: toH1 / skipProbability };
}
