import type { TailProbabilities } from '../../numerics/poisson-tail';
import { logistic } from '../../numerics/special';
import { HYPOTHESES, type Hypothesis, type Model, orientModel, type PerHypothesis } from '../model/model';
import { createLooks } from '../plan/schedule';
import type { Design } from './design';
import { minimizeRiskOverLengths, minimizeRiskOverLooks, type RiskCurve } from './fixed-sample-risk';
import { computeFixedSampleSize } from './fixed-sample-size';
import { orientErrors } from './problem';
import { computeDesignCharacteristics } from './randomization';

/** The baseline for a sequential test: a test that observes for a fixed time, and then decides. */
export interface FixedSampleTest {
  /**
   * The length of the test with the design's two errors; for counts, the shortest whose errors are no larger. Null if
   * an error is 0, which no length achieves.
   */
  time: number | null;
  /** The least risk of any such test at the design's prior and costs, within the deadline and ending at a look. */
  risk: number | null;
  /** With a control and a schedule: the intensity at which the test of that length costs least. */
  u?: number;
}

/** Returns null if the design observes nothing. In continuous time the risk needs the model's `createRiskCurve`. */
export function computeFixedSampleTest(design: Design, createRiskCurve?: RiskCurveFactory): FixedSampleTest | null {
  if (!design.plan) return null;
  const { model, schedule } = design.plan;
  const weights = getErrorWeights(design);
  const immediateRisk = design.getStoppingCost(design.priorLogOdds);
  const time = computeMatchingSampleSize(design);
  if (schedule.kind === 'continuous') {
    const curve = createRiskCurve?.(weights);
    return { time, risk: curve ? minimizeRiskOverLengths(curve, immediateRisk, schedule.deadline ?? Infinity) : null };
  }
  const getLoss = (length: number): number => computeExpectedLoss(model, weights, length);
  return { time, risk: minimizeRiskOverLooks(design.costs.time, getLoss, immediateRisk, createLooks(schedule)) };
}

type RiskCurveFactory = (weights: PerHypothesis) => RiskCurve;

/** Returns each hypothesis's prior probability times the cost of an error under it. */
export function getErrorWeights({ costs, priorLogOdds }: Pick<Design, 'costs' | 'priorLogOdds'>): PerHypothesis {
  return { h0: costs.falseAlarm * logistic(-priorLogOdds), h1: costs.miss * logistic(priorLogOdds) };
}

/** Returns `FixedSampleTest.time`. */
export function computeMatchingSampleSize(design: Design): number | null {
  if (!design.plan) return null;
  const { model, h1Side } = design.plan;
  const [h0, h1] = HYPOTHESES.map((name) => computeDesignCharacteristics(design, model.hypotheses[name]).probability);
  if (!(Math.min(h0.h0, h0.h1, h1.h0, h1.h1) > 0)) return null;
  const errors = orientErrors({ falseAlarm: h0.h1, miss: h1.h0 }, h1Side === 'below');
  return computeFixedSampleSize(orientModel(model), errors);
}

/** Returns the expected zero-one loss of the best decision at `time`. `weights` are the prior costs of the errors. */
export function computeExpectedLoss(model: Model, weights: PerHypothesis, time: number): number {
  const { perUnit, slope } = model.llr;
  const [low, high] = perUnit > 0 ? (['h0', 'h1'] as const) : (['h1', 'h0'] as const);
  const breakEven = slope * time + Math.log(weights.h0 / weights.h1) / perUnit;
  const cutoff = model.isDiscrete ? Math.ceil(breakEven) : breakEven;
  const getTails = (name: Hypothesis): TailProbabilities => model.computeTails(model.hypotheses[name], time, cutoff);
  return weights[high] * getTails(high).below + weights[low] * getTails(low).atLeast;
}
