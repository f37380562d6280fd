import { type CanonicalModel, toUserOrder } from '../../evaluate/poisson/canonical-model';
import { createPoissonLinearPlan } from '../../evaluate/poisson/linear-plan';
import { type StartDistances, TwoSidedExit } from '../../evaluate/poisson/two-sided-exit';
import type { PerHypothesis } from '../../model/model';
import type { ConditionalPerformance, Design } from '../../optimize/design';
import type { Costs, PriorRange } from '../../optimize/problem';
import {
  computeBayesRisk,
  computePerformance,
  decideImmediately,
  type DesignCore,
  getBreakEvenLogOdds,
  getZeroOneStoppingCost,
  toZeroOneRegion,
} from '../../optimize/zero-one-loss';
import type { CanonicalThresholds } from './thresholds';

/** The probabilities of running the test, and of deciding the higher rate without it. Either may be tiny. */
export interface TestProbabilities {
  test: number;
  skip: number;
}

export const ALWAYS_OBSERVE: TestProbabilities = { test: 1, skip: 0 };

/** The Bayes rule for every prior, given the thresholds. Converts canonical results to the user's hypotheses. */
export class PoissonBayesRule {
  readonly twoSidedExit: TwoSidedExit;
  /** γ*; NaN if there is no continuation region. */
  readonly gamma: number = NaN;

  constructor(
    private readonly canonical: CanonicalModel,
    private readonly costs: Costs,
    private readonly thresholds: CanonicalThresholds | null,
  ) {
    this.twoSidedExit = new TwoSidedExit(canonical.scale);
    if (!thresholds) return;
    // R1 − R0 for a start on the upper line. The shorter form (c/Δ)(1 + β*)²/β* − b cancels for distant rates.
    const { change } = this.twoSidedExit.setWidth(thresholds.width).setStart(0, thresholds.width);
    const upperOdds = Math.exp(thresholds.upper);
    const difference = (1 + upperOdds) * (1 / upperOdds - change.value) - canonical.scale.logRatio * change.lowIntegral;
    this.gamma = (costs.time / canonical.rateGap) * difference;
  }

  /** Returns the performance of the Bayes test at the prior `logOdds` of the user's H1. */
  getPerformance(logOdds: number): PerHypothesis<ConditionalPerformance> {
    const { thresholds, costs } = this;
    const canonicalLogOdds = this.canonical.isSwapped ? -logOdds : logOdds;
    if (thresholds && thresholds.lower < canonicalLogOdds && canonicalLogOdds < thresholds.upper) {
      return this.evaluateStart(this.toStartDistances(canonicalLogOdds), ALWAYS_OBSERVE);
    }
    const decision = Number(logOdds > getBreakEvenLogOdds(costs));
    return computePerformance(costs, { h0: decision, h1: 1 - decision }, { h0: 0, h1: 0 });
  }

  buildImmediateDesign(prior: PriorRange): Design {
    return this.completeDesign(decideImmediately(this.costs, prior));
  }

  /** `logOdds` is canonical, and lies between the thresholds. */
  buildDesignAtOdds(logOdds: number): Design {
    return this.buildDesign(logOdds, this.toStartDistances(logOdds), ALWAYS_OBSERVE);
  }

  /** `lowError` is the error probability under the lower rate, including randomization, if it is already known. */
  buildDesign(logOdds: number, start: StartDistances, probabilities: TestProbabilities, lowError?: number): Design {
    const { isSwapped } = this.canonical;
    const { test, skip } = probabilities;
    const priorLogOdds = isSwapped ? -logOdds : logOdds;
    const performance = this.evaluateStart(start, probabilities, lowError);
    const risk = computeBayesRisk(performance, priorLogOdds);
    const plan = createPoissonLinearPlan(this.canonical, start);
    const randomization = skip > 0 ? { testProbability: test, h1Probability: isSwapped ? 0 : 1 } : null;
    return this.completeDesign({ priorLogOdds, risk, plan, randomization, decision: null, performance });
  }

  private toStartDistances(logOdds: number): StartDistances {
    const { lower, width } = this.thresholds as CanonicalThresholds;
    const toLower = Math.min((logOdds - lower) / this.canonical.scale.logRatio, width);
    return { toUpper: width - toLower, toLower };
  }

  private evaluateStart(
    start: StartDistances,
    { test, skip }: TestProbabilities,
    lowError?: number,
  ): PerHypothesis<ConditionalPerformance> {
    const { isSwapped, slope } = this.canonical;
    const { width } = this.thresholds as CanonicalThresholds;
    const exit = this.twoSidedExit.setWidth(width).setStart(start.toUpper, start.toLower);
    const [low, high] = [exit.computeLowRateExit(), exit.computeHighRateExit()];
    const timeFactor = test / slope;
    const errors = toUserOrder(lowError ?? skip + test * low.upper, test * high.lower, isSwapped);
    const meanTimes = toUserOrder(timeFactor * low.meanTime, timeFactor * high.meanTime, isSwapped);
    return computePerformance(this.costs, errors, meanTimes);
  }

  private completeDesign(core: DesignCore): Design {
    const { costs } = this;
    const region = this.thresholds && toZeroOneRegion(this.thresholds, this.canonical.isSwapped);
    const getStoppingCost = (logOdds: number): number => getZeroOneStoppingCost(costs, logOdds);
    return {
      ...core,
      costs,
      regions: region ? [region] : [],
      region,
      isBayes: true,
      meanTimeLowerBound: null,
      gamma: region ? this.gamma : null,
      getValue: (logOdds) =>
        Math.min(computeBayesRisk(this.getPerformance(logOdds), logOdds), getStoppingCost(logOdds)),
      getStoppingCost,
    };
  }
}
