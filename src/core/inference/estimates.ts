import { normalQuantile } from '../../numerics/normal';
import { bracketAndFindRoot } from '../../numerics/roots';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { clamp } from '../../numerics/special';
import { evaluateLookLimits } from '../evaluate/looks/forward-pass';
import type { Bounds } from '../model/bounds';
import { getH1Side, getMidpointTheta, type Hypothesis, type Model, type Step } from '../model/model';
import type { ControlPolicy } from '../plan/control-policy';
import type { Looks } from '../plan/schedule';

/** For a count: a tilt this far from the hypotheses represents the end of the parameter range. */
const MAX_TILT = 45;
/** In standard errors. */
const TOLERANCE = 1e-9;
/** Above this count the distribution's tables would take seconds. */
const MAX_COUNT = 1e10;

/** The increment of X over a step. For a signal it is rescaled to the planned intensity. */
export interface ObservedStep extends Step {
  amount: number;
}

/** Estimates of the parameter. All but `plain` are adjusted for the stopping rule, and are null before a verdict. */
export interface Estimate {
  /** The maximum likelihood estimate. Null at time 0. */
  plain: number | null;
  /** Median-unbiased. */
  value: number | null;
  interval: Bounds | null;
  /** Each is one-sided. */
  bound: Bounds | null;
}

export function computeMle(model: Model, steps: readonly ObservedStep[]): number | null {
  const [time, x] = steps.reduce(([length, amount], step) => [length + step.length, amount + step.amount], [0, 0]);
  if (time === 0) return null;
  if (!model.isDiscrete) return (x / time - model.getMeanRate(0)) / (model.getMeanRate(1) - model.getMeanRate(0));
  if (x === 0 || x === model.getMaxCount(time)) return x === 0 ? model.thetaRange.lower : model.thetaRange.upper;
  const toTheta = (tilt: number): number => model.applyTilt(model.hypotheses.h0, tilt);
  const getExcess = (tilt: number): number =>
    steps.reduce((sum, step) => sum + model.getMeanRate(toTheta(tilt), step) * step.length, -x);
  return roundToSignificantDigits(toTheta(bracketAndFindRoot(getExcess, 0, 1)), 14);
}

/**
 * Returns estimates under the stage-wise ordering (Tsiatis, Rosner and Mehta 1984): an earlier upper stop is higher, an
 * earlier lower stop is lower, and at one look a larger X is higher. `limits` are in grid coordinates; those of the
 * last look delimit the outcomes at least as low, and at least as high, as the observed one.
 */
export function computeStagewiseEstimates(
  model: Model,
  looks: Looks,
  limits: readonly Bounds[],
  { plain: mle, confidence }: { plain: number | null; confidence: number },
  controlPolicy?: ControlPolicy,
): { estimate: Estimate; pValue: number | null } {
  const observed = limits[limits.length - 1].upper;
  if (model.isDiscrete && observed > MAX_COUNT) return { estimate: createMleEstimate(mle), pValue: null };
  const { getDistribution } = controlPolicy?.evaluateAtLooks(looks, limits) ?? evaluateLookLimits(model, looks, limits);
  const midpoint = getMidpointTheta(model);
  const [lowSide, highSide] = getH1Side(model) === 'above' ? (['h0', 'h1'] as const) : (['h1', 'h0'] as const);
  const scoreCache = new Map<number, Bounds>();
  /** Returns the two tail probabilities of the observed outcome as normal scores, which are nearly linear in `tilt`. */
  const getScores = (tilt: number): Bounds => {
    let scores = scoreCache.get(tilt);
    if (scores) return scores;
    const distribution = getDistribution(model.applyTilt(midpoint, tilt));
    const getScore = (side: Hypothesis): number =>
      normalQuantile(clamp(distribution.cdf(Infinity, side), 1e-300, 1 - 1e-15));
    const [lower, upper] = [getScore(lowSide), getScore(highSide)];
    scoreCache.set(tilt, (scores = { lower, upper }));
    return scores;
  };

  const maxTilt = model.isDiscrete ? MAX_TILT : Infinity;
  const isLowest = model.isDiscrete && getScores(-maxTilt).upper > 0;
  const isHighest = model.getMaxCount(1) < Infinity && getScores(maxTilt).lower > 0;
  const time = looks.getTime(looks.count - 1);
  const variance = model.getVarianceRate(midpoint) * time;
  const sd = model.isDiscrete ? Math.sqrt(observed + 1) : model.toGrid(Math.sqrt(variance), 0);
  const stride = 1 / Math.abs(sd);
  const findTilt = (residual: (scores: Bounds) => number, guess: number): number =>
    bracketAndFindRoot((tilt) => residual(getScores(tilt)), guess, stride, -maxTilt, maxTilt, TOLERANCE * stride);
  const mleTilt = mle === null || isLowest || isHighest ? 0 : model.getTilt(mle, midpoint);
  const guess = Math.abs(mleTilt) < maxTilt ? mleTilt : 0;
  const medianTilt = isLowest || isHighest ? 0 : findTilt(({ lower, upper }) => upper - lower, guess);
  // With a negative intensity, a greater X indicates a smaller parameter value.
  const toBounds = (...ends: number[]): Bounds => ({ lower: Math.min(...ends), upper: Math.max(...ends) });
  const computeConfidenceBounds = (tailProbability: number): Bounds => {
    const score = normalQuantile(tailProbability);
    return toBounds(
      isLowest
        ? model.thetaRange.lower
        : model.applyTilt(
            midpoint,
            findTilt(({ upper }) => upper - score, medianTilt + score * stride),
          ),
      isHighest
        ? model.thetaRange.upper
        : model.applyTilt(
            midpoint,
            findTilt(({ lower }) => score - lower, medianTilt - score * stride),
          ),
    );
  };
  const value =
    isLowest || isHighest ? model.thetaRange[isLowest ? 'lower' : 'upper'] : model.applyTilt(midpoint, medianTilt);
  const [interval, bound] = [(1 - confidence) / 2, 1 - confidence].map(computeConfidenceBounds);
  const pValue = getDistribution(model.hypotheses.h0).cdf(Infinity, 'h1');
  return { estimate: { plain: mle, value, interval, bound }, pValue };
}

export function createMleEstimate(mle: number | null): Estimate {
  return { plain: mle, value: null, interval: null, bound: null };
}
