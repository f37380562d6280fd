import { clamp, logistic, logit } from '../../numerics/special';
import type { Bounds } from '../model/bounds';
import type { PerHypothesis, StopEarly } from '../model/model';
import type { ConditionalPerformance, ContinuationRegion, Design, Randomization } from './design';
import type { Costs, PriorRange } from './problem';

/** Returns g for the zero-one loss. */
export function getZeroOneStoppingCost({ miss, falseAlarm }: Costs, logOdds: number): number {
  return Math.min(miss * logistic(logOdds), falseAlarm * logistic(-logOdds));
}

/** Returns the log odds at which both decisions cost the same. */
export function getBreakEvenLogOdds({ miss, falseAlarm }: Costs): number {
  return Math.log(falseAlarm / miss);
}

export function computeBayesRisk(performance: PerHypothesis<ConditionalPerformance>, logOdds: number): number {
  return logistic(-logOdds) * performance.h0.risk + logistic(logOdds) * performance.h1.risk;
}

export function computePerformance(
  costs: Costs,
  errors: PerHypothesis,
  meanTimes: PerHypothesis,
): PerHypothesis<ConditionalPerformance> {
  const toConditional = (errorProbability: number, errorCost: number, meanTime: number): ConditionalPerformance => ({
    errorProbability,
    meanTime,
    risk: errorCost * errorProbability + costs.time * meanTime,
  });
  const h0 = toConditional(errors.h0, costs.falseAlarm, meanTimes.h0);
  return { h0, h1: toConditional(errors.h1, costs.miss, meanTimes.h1) };
}

export type DesignCore = Pick<Design, 'priorLogOdds' | 'risk' | 'plan' | 'randomization' | 'decision' | 'performance'>;

/** Returns the best decision without observing, for the worst prior in the range. At break-even it is randomized. */
export function decideImmediately(costs: Costs, prior: PriorRange, stopEarly: StopEarly = 'both'): DesignCore {
  const { miss, falseAlarm } = costs;
  const breakEven = { both: getBreakEvenLogOdds(costs), h0: Infinity, h1: -Infinity }[stopEarly];
  const [lower, upper] = [logit(prior.lower), logit(prior.upper)];
  const priorLogOdds = clamp(breakEven, lower, upper);
  const isRandomized = lower < breakEven && breakEven < upper;
  // A range that ends at the break-even prior lies entirely on one decision's side.
  const decision = upper > breakEven ? 1 : 0;
  const equalizer = { h0: miss / (miss + falseAlarm), h1: falseAlarm / (miss + falseAlarm) };
  const errors = isRandomized ? equalizer : { h0: decision, h1: 1 - decision };
  const randomization: Randomization | null = isRandomized ? { testProbability: 0, h1Probability: errors.h0 } : null;
  const performance = computePerformance(costs, errors, { h0: 0, h1: 0 });
  const risk = computeBayesRisk(performance, priorLogOdds);
  return { priorLogOdds, risk, plan: null, randomization, decision: isRandomized ? null : decision, performance };
}

/** Returns the region between two log odds, which are those of H0 if `isSwapped`. */
export function toZeroOneRegion({ lower, upper }: Bounds, isSwapped: boolean): ContinuationRegion {
  return { lower: isSwapped ? -upper : lower, upper: isSwapped ? -lower : upper, lowerDecision: 0, upperDecision: 1 };
}
