import { clamp, logit } from '../../../../numerics/special';
import { createPrecisionError, UnsolvableProblemError } from '../../../errors';
import type { PerHypothesis } from '../../../model/model';
import type { ContinuationRegion } from '../../../optimize/design';
import type { Costs, Targets, WienerProblem } from '../../../optimize/problem';
import { createTerminalLoss } from './loss-factory';
import {
  evaluateInterval,
  findLeastFavorablePrior,
  type PriorPosition,
  SATURATED_LOG_ODDS,
  toRisks,
} from './prior-position';
import { type ContinuationInterval, getLowerEnd, getUpperEnd, type TerminalLoss } from './terminal-loss';

/** When to stop and what to decide, in log odds. It depends on the control only through M, the cost per unit of k²t. */
export interface BayesStrategy {
  costs: Costs;
  loss: TerminalLoss;
  intervals: readonly ContinuationInterval[];
  prior: PriorPosition;
}

/** Validates the loss once, and returns a function that gives the optimal strategy for any M > 0. */
export function createStrategySolver(problem: WienerProblem): (M: number) => BayesStrategy {
  const { costs, targets } = problem;
  if (targets) return createTargetSolver(problem, targets);
  const loss = createTerminalLoss(problem.loss, costs);
  return (M) => {
    const intervals = loss.findIntervals(M);
    if (!intervals.every(({ below, above }) => below + above > 1e-150)) throw createPrecisionError();
    return { costs, loss, intervals, prior: findLeastFavorablePrior(loss, intervals, M, problem.prior) };
  };
}

/** Returns the risk under each hypothesis from a prior, when a unit of information k²t costs `eta`. */
export function computeRisks(loss: TerminalLoss, { logOdds, start }: PriorPosition, eta: number): PerHypothesis {
  if (start) return toRisks(evaluateInterval(start), eta);
  return loss.getBayesAction(clamp(logOdds, -SATURATED_LOG_ODDS, SATURATED_LOG_ODDS));
}

export function toContinuationRegion(interval: ContinuationInterval): ContinuationRegion {
  const { lower, upper } = interval;
  const decisions = { lowerDecision: lower.decision, upperDecision: upper.decision };
  return { lower: getLowerEnd(interval), upper: getUpperEnd(interval), ...decisions };
}

/** Paths do not overshoot, so Wald's thresholds meet the targets exactly. Smooth fit at them gives the costs. */
function createTargetSolver(problem: WienerProblem, { falseAlarm, miss }: Targets): (M: number) => BayesStrategy {
  const margin = 1 - Math.max(falseAlarm, miss) - Math.min(falseAlarm, miss);
  if (!(margin > Number.EPSILON)) {
    const message = 'These targets add up to 1 or more, so a guess meets them without any data. Lower one of them.';
    throw new UnsolvableProblemError('targets-too-loose', message, 'targets');
  }
  const logOdds = logit(problem.prior.lower);
  const [toLower, toUpper] = [Math.log1p(margin / miss), Math.log1p(margin / falseAlarm)];
  const width = toLower + toUpper;
  return (M) => {
    const costs = {
      time: problem.costs.time,
      miss: 2 * M * (width - Math.exp(toLower - logOdds) * Math.expm1(-width)),
      falseAlarm: 2 * M * (width - Math.exp(logOdds + toUpper) * Math.expm1(-width)),
    };
    if (!Number.isFinite(costs.miss + costs.falseAlarm)) throw createPrecisionError();
    const loss = createTerminalLoss('zero-one', costs);
    const [lower, upper] = [loss.getBayesAction(-Infinity), loss.getBayesAction(Infinity)];
    const interval = { anchor: logOdds, below: toLower, above: toUpper, lower, upper };
    return { costs, loss, intervals: [interval], prior: { logOdds, start: { interval, toLower, toUpper } } };
  };
}
