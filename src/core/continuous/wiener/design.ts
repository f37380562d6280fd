import { clamp } from '../../../numerics/special';
import { createPrecisionError } from '../../errors';
import { createWienerPlan } from '../../evaluate/wiener/linear-plan';
import type { Hypothesis } from '../../model/model';
import type { WienerModel } from '../../model/wiener';
import type { ConditionalPerformance, ContinuationRegion, Design } from '../../optimize/design';
import {
  evaluateInterval,
  type IntervalPosition,
  locatePrior,
  SATURATED_LOG_ODDS,
  toRisks,
} from './loss/prior-position';
import { type BayesStrategy, computeRisks, toContinuationRegion } from './loss/strategy';
import { averageOverPrior } from './loss/terminal-loss';

type DesignParts = Pick<Design, 'plan' | 'decision' | 'performance'>;

/** Returns the open-ended design that follows `strategy`, where a unit of information k²t costs `M`. */
export function buildWienerDesign(strategy: BayesStrategy, model: WienerModel, M: number): Design {
  const { costs, loss, intervals, prior } = strategy;
  const parts = prior.start ? evaluateContinuation(prior.start, model, M) : evaluateImmediateStop(strategy);
  const { plan, decision, performance } = parts;
  const regions = intervals.map(toContinuationRegion);
  return {
    priorLogOdds: prior.logOdds,
    risk: averageOverPrior({ h0: performance.h0.risk, h1: performance.h1.risk }, prior.logOdds),
    costs,
    regions,
    region: prior.start ? regions[intervals.indexOf(prior.start.interval)] : findNearestRegion(regions, prior.logOdds),
    plan,
    randomization: null,
    decision,
    performance,
    isBayes: true,
    meanTimeLowerBound: null,
    gamma: null,
    getValue: (logOdds) => averageOverPrior(computeRisks(loss, locatePrior(intervals, logOdds), M), logOdds),
    getStoppingCost: (logOdds) => averageOverPrior(computeRisks(loss, { logOdds, start: null }, M), logOdds),
  };
}

function evaluateContinuation(start: IntervalPosition, model: WienerModel, M: number): DesignParts {
  const characteristics = evaluateInterval(start);
  const risks = toRisks(characteristics, M);
  const getPerformance = (hypothesis: Hypothesis): ConditionalPerformance => {
    const meanTime = characteristics[hypothesis].meanInformation / model.signalToNoise ** 2;
    if (!(meanTime > 0 && meanTime < Infinity)) throw createPrecisionError();
    return { errorProbability: characteristics[hypothesis].errorProbability, meanTime, risk: risks[hypothesis] };
  };
  const performance = { h0: getPerformance('h0'), h1: getPerformance('h1') };
  return { plan: createWienerPlan(model, start.toLower, start.toUpper), decision: null, performance };
}

function evaluateImmediateStop({ loss, prior }: BayesStrategy): DesignParts {
  const { decision, h0, h1 } = loss.getBayesAction(clamp(prior.logOdds, -SATURATED_LOG_ODDS, SATURATED_LOG_ODDS));
  const isBinary = decision === 0 || decision === 1;
  const getPerformance = (error: number, risk: number): ConditionalPerformance => ({
    errorProbability: isBinary ? error : null,
    meanTime: 0,
    risk,
  });
  const performance = { h0: getPerformance(decision, h0), h1: getPerformance(1 - decision, h1) };
  return { plan: null, decision, performance };
}

function findNearestRegion(regions: readonly ContinuationRegion[], logOdds: number): ContinuationRegion | null {
  const index = regions.findIndex((region, i) => !(logOdds > (region.upper + (regions[i + 1]?.lower ?? NaN)) / 2));
  return regions[index] ?? null;
}
