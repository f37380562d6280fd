import { bracketAndFindRoot } from '../../../numerics/roots';
import { clamp } from '../../../numerics/special';
import { evaluateLines, MEAN_OVERSHOOT_SDS } from '../../evaluate/looks/linear-plan';
import { type Bounds, containsStrictly } from '../../model/bounds';
import type { Looks } from '../../plan/schedule';
import { type Candidate, evaluateHypotheses } from '../bayes-problem';
import type { SelectedPlan } from '../plan-optimizer';
import type { Costs } from '../problem';
import { getBreakEvenLogOdds } from '../zero-one-loss';
import { meetsTargets, type TargetSearch } from './target-search';

/** In log odds, and so relative to an error. It changes the mean time by about 1 part in 2,000. */
const LIMIT_RESOLUTION = 2e-3;
/** Each iteration gains a digit if the errors change in small steps. */
const JOINT_ITERATIONS = 4;

/**
 * For counts at looks with no deadline. Moving either line inwards lowers the other line's error, so one feasible pair
 * is the narrowest, and the fastest at every parameter value. It is approached from inside, one line at a time.
 */
export function findNarrowestLines(search: TargetSearch, looks: Looks): SelectedPlan {
  const { optimizer, targets, priorLogOdds } = search;
  const { model } = optimizer;
  const createCandidate = (limits: Bounds): Candidate => evaluateLines(model, looks, limits)(0);
  const selectLines = (
    limits: Bounds,
    candidate = createCandidate(limits),
    characteristics = evaluateHypotheses(candidate, model.hypotheses),
  ): SelectedPlan => {
    const costs = computeImpliedCosts(search, looks, limits);
    const start = priorLogOdds - getBreakEvenLogOdds(costs);
    const region = { lower: start + limits.lower, upper: start + limits.upper };
    const optimality = containsStrictly(limits, 0) ? { region } : { isAdjusted: true };
    return { candidate, characteristics, costs, randomization: null, priorLogOdds, ...optimality };
  };
  const overshoot = MEAN_OVERSHOOT_SDS * Math.sqrt(optimizer.rates.variance * looks.getTime(0));
  let lower = Math.min(Math.log(targets.miss / (1 - targets.falseAlarm)) + overshoot, 0);
  let upper = Math.max(Math.log((1 - targets.miss) / targets.falseAlarm) - overshoot, 0);
  let logError = 0;
  for (let iteration = 0; iteration < JOINT_ITERATIONS; iteration++) {
    const candidate = createCandidate({ lower, upper });
    const characteristics = evaluateHypotheses(candidate, model.hypotheses);
    const score = search.computeScore(characteristics, candidate);
    const [up, down] = [score.ratios.falseAlarm, score.ratios.miss].map((ratio) => clamp(Math.log(ratio), -1, 1));
    const isFastest =
      Math.min(up, down) > -2 * LIMIT_RESOLUTION || score.meanTime < looks.getTime(0) * (1 + LIMIT_RESOLUTION / 4);
    if (meetsTargets(score) && isFastest) return selectLines({ lower, upper }, candidate, characteristics);
    upper += up + LIMIT_RESOLUTION;
    lower = Math.min(lower - down - LIMIT_RESOLUTION, upper);
    logError = Math.max(Math.abs(up), Math.abs(down));
  }

  // The half-unit offset keeps a line with a round slope off the integers.
  const toLogOdds = (units: number): number => (units + 0.5) * LIMIT_RESOLUTION;
  const getSlack = (below: number, above: number, hypothesis: 'h0' | 'h1'): number => {
    const candidate = createCandidate({ lower: -toLogOdds(below), upper: toLogOdds(above) });
    const { probability } = candidate.computeCharacteristics(model.hypotheses[hypothesis]);
    return hypothesis === 'h0' ? targets.falseAlarm - probability.h1 : targets.miss - probability.h0;
  };
  const stride = Math.ceil(logError / LIMIT_RESOLUTION / 2);
  let [below, above] = [-lower, upper].map((distance) => Math.round(distance / LIMIT_RESOLUTION) - 2 * stride);
  for (let iteration = 0; ; iteration++) {
    const [minBelow, minAbove] = iteration === 0 ? [-Infinity, -Infinity] : [below, above];
    above = bracketAndFindRoot((units) => getSlack(below, units, 'h0'), above, stride, minAbove, Infinity, 'integer');
    const previousBelow = below;
    const min = Math.max(minBelow, -above - 1);
    below = bracketAndFindRoot((units) => getSlack(units, above, 'h1'), below, stride, min, Infinity, 'integer');
    if (below === previousBelow) {
      return selectLines({ lower: -toLogOdds(below), upper: toLogOdds(above) });
    }
  }
}

/** Returns the costs under which starting on either line ties with deciding (Wald and Wolfowitz's lemma). */
function computeImpliedCosts({ optimizer: { model }, request }: TargetSearch, looks: Looks, limits: Bounds): Costs {
  const createCandidate = evaluateLines(model, looks, limits);
  const [low, high] = [limits.lower, limits.upper].map((start) => {
    const { h0, h1 } = evaluateHypotheses(createCandidate(start), model.hypotheses);
    const odds = Math.exp(request.priorLogOdds + start);
    const timeCost = request.timeCost * (h0.meanTime + odds * h1.meanTime);
    return { odds, h0: h0.probability, h1: h1.probability, timeCost };
  });
  const determinant = low.odds * low.h1.h1 * high.h0.h0 - low.h0.h1 * high.odds * high.h1.h0;
  return {
    time: request.timeCost,
    miss: (low.timeCost * high.h0.h0 + low.h0.h1 * high.timeCost) / determinant,
    falseAlarm: (high.timeCost * low.odds * low.h1.h1 + high.odds * high.h1.h0 * low.timeCost) / determinant,
  };
}
