import { findMaximum } from '../../numerics/maximize';
import { getMidpointTheta, type Model } from '../model/model';
import type { PlanEvaluator } from '../plan/characteristics';
import type { StoppingPlan } from '../plan/stopping-plan';

/** As a fraction of the distance between the hypotheses. The error in the mean time is about its square. */
const DEFAULT_TOLERANCE = 1e-5;

/** The parameter value with the greatest mean time, and that time. */
export interface WorstCase {
  truth: number;
  meanTime: number;
}

const worstCaseCache = new WeakMap<StoppingPlan['computeCharacteristics'], WorstCase>();

/** Assumes that the mean time is unimodal, with its peak between or near the hypotheses. */
export function maximizeMeanTime(model: Model, plan: PlanEvaluator, tolerance = DEFAULT_TOLERANCE): WorstCase {
  const { computeCharacteristics } = plan;
  const cached = worstCaseCache.get(computeCharacteristics);
  if (cached) return cached;
  const midpoint = getMidpointTheta(model);
  const tiltRange = Math.abs(model.getTilt(model.hypotheses.h1, model.hypotheses.h0));
  const [below, above] = [-0.15, 0.15].map((fraction) => model.applyTilt(midpoint, fraction * tiltRange));
  const [min, max] = below < above ? [below, above] : [above, below];
  const getMeanTime = (theta: number): number => computeCharacteristics(theta).meanTime;
  const { x, value } = findMaximum(getMeanTime, [min, midpoint, max], model.thetaRange, tolerance * 3 * (max - min));
  const worst = { truth: x, meanTime: value };
  if (tolerance === DEFAULT_TOLERANCE) worstCaseCache.set(computeCharacteristics, worst);
  return worst;
}
