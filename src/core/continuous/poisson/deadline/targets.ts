import type { Jacobian } from '../../../../numerics/broyden';
import { bracketAndFindRoot, findRootBrent } from '../../../../numerics/roots';
import { clamp } from '../../../../numerics/special';
import { createObjective, isBayes } from '../../../optimize/bayes-problem';
import { computeMinDeadline, findCriticalCount } from '../../../optimize/fixed-sample-size';
import {
  computeMeanTimeLowerBound,
  type MultiplierGuess,
  type MultiplierUpdate,
  solveLagrangeMultipliers,
  type TargetSolution,
} from '../../../optimize/targets/lagrange-multipliers';
import {
  evaluateLagrangian,
  type Multipliers,
  scaleMultipliers,
  TargetSearch,
} from '../../../optimize/targets/target-search';
import { StoppingCosts } from './stopping-costs';

// The break-even count at the deadline is an integer, so the errors are step functions of the cost ratio. If H1 can be
// decided early, the time of the last event smooths each step into a steep transition between two plateaus.

/** Bounds the transition's part of a step's height, so that a move along the plateau has nonzero length. */
const MAX_TRANSITION_WEIGHT = 0.98;
/** The typical difference between a residual's derivatives with respect to its own multiplier and the other. */
const DEFAULT_CONTRAST = 1.1;
/** Tolerance of the lower bound on the mean time of tests that also use event times to decide at the deadline. */
const BOUND_TOLERANCE = 1e-2;
/** Relative tolerance in the targets when comparing final counts. The Lagrangian is accurate to about its square. */
const COMPARISON_TOLERANCE = 1e-3;
/** Tiny targets make a transition too steep to solve to seven digits. They are then tightened by this fraction. */
const TARGET_MARGIN = 2e-5;

/** Finds the continuous-time plan with a deadline whose errors equal the targets, or returns null. */
export function solveDeadlineTargets(
  search: TargetSearch,
  guess: MultiplierGuess,
  tolerance?: number,
): TargetSolution | null {
  if (search.optimizer.criterion.stopEarly === 'h0') return solveWithFinalCount(search, guess, tolerance);
  const solveTargets = (subsearch: TargetSearch, precision?: number): TargetSolution | null =>
    solveLagrangeMultipliers(subsearch, guess, precision, (from) =>
      createLinearizedUpdate(subsearch, getTransitionWeight(subsearch, from)),
    );
  const { optimizer, request, targets } = search;
  const solution = solveTargets(search, tolerance);
  if (solution || isBayes(optimizer.criterion) || (tolerance ?? 0) > TARGET_MARGIN) return solution;
  const tightened = { falseAlarm: targets.falseAlarm * (1 - TARGET_MARGIN), miss: targets.miss * (1 - TARGET_MARGIN) };
  return solveTargets(new TargetSearch(optimizer, { ...request, targets: tightened }), TARGET_MARGIN / 2);
}

function createCosts(search: TargetSearch, multipliers: Multipliers): StoppingCosts {
  const { model, criterion, schedule } = search.optimizer;
  const { costs, start } = search.toCosts(multipliers);
  const objective = createObjective(model.hypotheses, costs, criterion, start);
  return new StoppingCosts(model, objective, schedule.deadline as number);
}

/** Returns the highest count that decides H0 at the deadline, its log odds below break-even, and transition width. */
function locateTransition(costs: StoppingCosts): { top: number; shortfall: number; width: number } {
  const { deadline } = costs;
  const top = costs.getBreakEvenCount(deadline) - 1;
  const shortfall = -costs.getCenteredLogOdds(top, deadline);
  // The cost of waiting for one event, if the count were at break-even.
  const width = costs.getTimeCost('h1', top + shortfall / costs.jump, deadline) / costs.slope;
  return { top, shortfall: clamp(shortfall, 0, costs.jump), width: clamp(width, 1e-13, 1) };
}

/** Returns the fraction of the paths ending at count `top` that reached it too late to stop on the upper side. */
function getLateFraction(shortfall: number, width: number): number {
  const saving = -Math.expm1(-shortfall);
  return saving / (saving + width);
}

/** A transition's height is the probability of ending at count `top`. Count 0 has none, as no event leads to it. */
function getTransitionWeight(search: TargetSearch, { multipliers, jacobian }: MultiplierGuess): number {
  const { optimizer, targets } = search;
  const stoppingCosts = createCosts(search, multipliers);
  const { costs, start } = search.toCosts(multipliers);
  const plan = optimizer.findCandidate(costs, start)?.candidate;
  const { top, shortfall, width } = locateTransition(stoppingCosts);
  if (!plan || top <= 0) return 0;
  const { h0, h1 } = optimizer.model.hypotheses;
  const getTopMass = (rate: number): number => plan.getDistribution(rate).density(stoppingCosts.deadline) / rate;
  const height =
    (getTopMass(h0) / targets.falseAlarm + getTopMass(h1) / targets.miss) / getLateFraction(shortfall, width);
  return Math.min(height / (stoppingCosts.jump * getContrast(jacobian)), MAX_TRANSITION_WEIGHT) || 0;
}

function getContrast(jacobian: Jacobian | null): number {
  if (!jacobian) return DEFAULT_CONTRAST;
  return Math.max((jacobian[0][0] - jacobian[0][1] + jacobian[1][1] - jacobian[1][0]) / 2, 0.1);
}

/** Reparameterizes the ratio of the multipliers by the height on the step function, which linearizes the errors. */
function createLinearizedUpdate(search: TargetSearch, weight: number): MultiplierUpdate {
  const { perUnit: jump } = search.optimizer.model.llr;
  /** Returns the distance below the top of the current step, in steps. */
  const getDepth = (shortfall: number, width: number): number =>
    ((1 - weight) * shortfall) / jump + (weight * getLateFraction(shortfall, width)) / getLateFraction(jump, width);
  return (from, step, maxSum) => {
    const initial = locateTransition(createCosts(search, from));
    const height = -initial.top - getDepth(initial.shortfall, initial.width) + (step[1] - step[0]) / jump;
    const top = -Math.ceil(height);
    let updated = scaleMultipliers(from, step, maxSum);
    for (let iteration = 0; iteration < 2; iteration++) {
      const current = locateTransition(createCosts(search, updated));
      const getExcessDepth = (trial: number): number => getDepth(trial, current.width) + top + height;
      const shortfall = findRootBrent(getExcessDepth, 0, jump, 0, top + height, 1 + top + height);
      const shift = (current.top - top) * jump + current.shortfall - shortfall;
      updated = scaleMultipliers(updated, [-shift / 2, shift / 2], maxSum);
    }
    return updated;
  };
}

/** A solution, and the smallest count that decides H1 at its deadline. */
type FinalCountSolution = TargetSolution & { count: number };

/** With H1 deferred to the deadline, the errors are discontinuous, but smooth for each fixed final critical count. */
function solveWithFinalCount(search: TargetSearch, guess: MultiplierGuess, tolerance?: number): TargetSolution | null {
  const coarse = optimizeFinalCount(search, guess, COMPARISON_TOLERANCE);
  // A count that is barely infeasible can pass at the comparison tolerance.
  if (!coarse) return null;
  const best =
    solveAtFinalCount(search, coarse.count, coarse, tolerance) ?? optimizeFinalCount(search, guess, tolerance);
  if (!best || getBayesFinalCount(search, best, best.count + 1) === best.count) return best;
  const bound = computeMeanTimeLowerBound(search, [guess.multipliers, best.multipliers], BOUND_TOLERANCE);
  return { ...best, meanTimeLowerBound: Math.min(bound, search.computeMeanTime(best)) };
}

function solveAtFinalCount(
  search: TargetSearch,
  count: number,
  guess: MultiplierGuess,
  tolerance?: number,
): FinalCountSolution | null {
  const solution = solveLagrangeMultipliers(search.derive({ finalCount: count }), guess, tolerance);
  return solution && { ...solution, count };
}

function getBayesFinalCount(search: TargetSearch, { multipliers }: MultiplierGuess, max: number): number {
  return createCosts(search, multipliers).findFinalCriticalCount(max);
}

/** Moves the final count, within a bracket, toward its multipliers' Bayes count while the Lagrangian falls. */
function optimizeFinalCount(
  search: TargetSearch,
  guess: MultiplierGuess,
  tolerance?: number,
): FinalCountSolution | null {
  const { optimizer, targets } = search;
  const { model, schedule } = optimizer;
  const getMiss = (count: number): number =>
    model.computeTails(model.hypotheses.h1, schedule.deadline as number, count).below;
  const min = Math.max(findCriticalCount(model, computeMinDeadline(model, targets, true), targets.falseAlarm) - 1, 1);
  const getExcessMiss = (count: number): number => getMiss(count + 1) - targets.miss * (1 + 1e-10);
  const max = bracketAndFindRoot(getExcessMiss, min, 1, 0, Infinity, 'integer');
  const getLagrangian = ({ characteristics, candidate, multipliers }: FinalCountSolution): number =>
    evaluateLagrangian(search.computeScore(characteristics, candidate), multipliers);
  let best: FinalCountSolution | null = null;
  let count = clamp(getBayesFinalCount(search, guess, max + 1), min, max);
  for (let [from, to, step] = [min, max, 1]; from <= to; step *= 2) {
    const solution: FinalCountSolution | null = solveAtFinalCount(search, count, best ?? guess, tolerance);
    if (solution && (!best || getLagrangian(solution) < getLagrangian(best))) best = solution;
    let proposed = Infinity;
    if (best) proposed = best === solution ? getBayesFinalCount(search, best, max + 1) : (best.count + count) / 2;
    if (proposed === count) break;
    [from, to] = proposed > count ? [count + 1, to] : [from, count - 1];
    count = clamp(clamp(Math.round(proposed), count - step, count + step), from, to);
  }
  return best;
}
