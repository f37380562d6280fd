import { clamp, logit } from '../../../numerics/special';
import { createPrecisionError } from '../../errors';
import { type CanonicalModel, toCanonicalModel } from '../../evaluate/poisson/canonical-model';
import { TwoSidedExit } from '../../evaluate/poisson/two-sided-exit';
import { PoissonModel } from '../../model/poisson';
import type { Design } from '../../optimize/design';
import {
  type Costs,
  isAtThreshold,
  orientErrors,
  type PoissonProblem,
  type PriorRange,
  type Targets,
} from '../../optimize/problem';
import { ALWAYS_OBSERVE, PoissonBayesRule } from './bayes-rule';
import { findStartForTargets } from './targets';
import { type CanonicalThresholds, findEqualRiskStart, findOptimalThresholds } from './thresholds';

/** Returns the optimal open-ended, continuous-time test of a Poisson rate. Ignores `problem.schedule`. */
export function designPoisson(problem: PoissonProblem): Design {
  const canonical = toCanonicalModel(new PoissonModel(problem.rates));
  const { costs, targets, prior } = problem;
  return targets ? designForTargets(canonical, costs.time, targets, prior) : designForCosts(canonical, costs, prior);
}

/** Returns h = R1 − R0 as a function of the log odds of H1, for the test that is optimal at those odds. */
export function createRiskDifference(problem: PoissonProblem): (logOdds: number) => number {
  const canonical = toCanonicalModel(new PoissonModel(problem.rates));
  const { costs } = designPoisson(problem);
  const bayes = new PoissonBayesRule(canonical, costs, findThresholds(canonical, costs));
  return (logOdds) => {
    const { h0, h1 } = bayes.getPerformance(logOdds);
    return h1.risk - h0.risk;
  };
}

/** Returns null if the continuation region is empty. */
function findThresholds(canonical: CanonicalModel, costs: Costs): CanonicalThresholds | null {
  const { scale, rateGap, slope, isSwapped } = canonical;
  const margin = (rateGap - (costs.time / costs.miss + costs.time / costs.falseAlarm)) / rateGap;
  if (!(margin > 0)) return null;
  const { miss, falseAlarm } = orientErrors(costs, isSwapped);
  return findOptimalThresholds(scale, (miss / costs.time) * slope, (falseAlarm / costs.time) * slope, margin);
}

function designForCosts(canonical: CanonicalModel, costs: Costs, prior: PriorRange): Design {
  const thresholds = findThresholds(canonical, costs);
  const bayes = new PoissonBayesRule(canonical, costs, thresholds);
  const min = canonical.isSwapped ? -logit(prior.upper) : logit(prior.lower);
  const max = canonical.isSwapped ? -logit(prior.lower) : logit(prior.upper);
  if (!thresholds || max <= thresholds.lower || min >= thresholds.upper) return bayes.buildImmediateDesign(prior);
  if (min === max) {
    const sign = canonical.isSwapped ? -1 : 1;
    const isOnThreshold = isAtThreshold(prior.lower, sign * thresholds.lower, sign * thresholds.upper);
    return isOnThreshold ? bayes.buildImmediateDesign(prior) : bayes.buildDesignAtOdds(min);
  }

  const { lower, upper, width } = thresholds;
  const { logRatio } = canonical.scale;
  const { miss, falseAlarm } = orientErrors(costs, canonical.isSwapped);
  const { gamma } = bayes;
  if (gamma >= 0) {
    if (max < upper) return bayes.buildDesignAtOdds(max);
    // V has its maximum at a kink. A prior range that ends there has only the increasing side: no randomization.
    const total = falseAlarm + gamma;
    const probabilities = max > upper ? { test: falseAlarm / total, skip: gamma / total } : ALWAYS_OBSERVE;
    return bayes.buildDesign(upper, { toUpper: 0, toLower: width }, probabilities);
  }
  const scaledMiss = (miss / costs.time) * canonical.slope;
  const { toLower, lowError } = findEqualRiskStart(bayes.twoSidedExit, logRatio, scaledMiss, thresholds);
  const worstLogOdds = lower + logRatio * toLower;
  if (worstLogOdds < min || worstLogOdds > max) return bayes.buildDesignAtOdds(clamp(worstLogOdds, min, max));
  return bayes.buildDesign(worstLogOdds, { toUpper: width - toLower, toLower }, ALWAYS_OBSERVE, lowError);
}

/** The error targets determine the boundary; the implied costs follow from the fit at the two thresholds. */
function designForTargets(canonical: CanonicalModel, time: number, targets: Targets, prior: PriorRange): Design {
  const { scale, rateGap, isSwapped } = canonical;
  const { logRatio } = scale;
  const errors = orientErrors(targets, isSwapped);
  const { start, probabilities } = findStartForTargets(scale, errors);
  const logOdds = isSwapped ? -logit(prior.lower) : logit(prior.lower);
  const lower = logOdds - logRatio * start.toLower;
  const upper = logOdds + logRatio * start.toUpper;
  const width = start.toUpper + start.toLower;
  const { value, passageTime, lowIntegral } = new TwoSidedExit(scale).setWidth(width).end;
  const implied = {
    miss: (time / rateGap) * (passageTime + value * Math.exp(-lower)),
    falseAlarm: (time / rateGap) * (logRatio * lowIntegral + (1 + Math.exp(upper)) * value),
  };
  if (!Number.isFinite(implied.miss + implied.falseAlarm)) throw createPrecisionError('targets');
  const { miss, falseAlarm } = orientErrors(implied, isSwapped);
  const bayes = new PoissonBayesRule(canonical, { time, miss, falseAlarm }, { lower, upper, width });
  return bayes.buildDesign(logOdds, start, probabilities, errors.falseAlarm);
}
