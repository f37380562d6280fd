import { findRootNewton } from '../../../numerics/roots';
import { createPrecisionError } from '../../errors';
import { checkTableWidth } from '../../evaluate/poisson/canonical-model';
import { ScaleValues } from '../../evaluate/poisson/scale-function';
import { MAX_TABLE_EXPONENT, type TabulatedScale } from '../../evaluate/poisson/tabulated-scale';
import type { TwoSidedExit } from '../../evaluate/poisson/two-sided-exit';

/** If `margin` and the width are below this, the first-order expansion is more accurate than a root search. */
const LINEARIZATION_THRESHOLD = 1e-9;
/** Above this sensitivity of the risk to the start, the rounding error of the start would be significant. */
const MAX_CONDITION_NUMBER = 1e4;
const scratch = new ScaleValues();

/** The continuation interval, with the higher rate as H1. */
export interface CanonicalThresholds {
  /** ln α* */
  lower: number;
  /** ln β* */
  upper: number;
  /** w, in jumps. */
  width: number;
}

/**
 * `miss` (A) and `falseAlarm` (B) are the error costs, in units of the cost of observing for one period.
 * `margin` is 1 − (1/A + 1/B)/δ, and must be positive.
 */
export function findOptimalThresholds(
  scale: TabulatedScale,
  miss: number,
  falseAlarm: number,
  margin: number,
): CanonicalThresholds {
  const { logRatio } = scale;
  if (!Number.isFinite(logRatio * miss * falseAlarm)) throw createPrecisionError('costs');
  const width = findOptimalWidth(scale, miss, falseAlarm, margin);
  checkTableWidth(scale, width + 1, 'costs');
  const { value, lowIntegral, highIntegral, passageTime } = scale.evaluate(width, scratch);
  // α* equals both (B − I0)/(A + I1) and W0/(δA − G). With very unequal costs, one of the differences cancels.
  const lower =
    lowIntegral / falseAlarm < Math.max(0.5, passageTime / (logRatio * miss))
      ? Math.log(falseAlarm / miss) + Math.log1p(-lowIntegral / falseAlarm) - Math.log1p(highIntegral / miss)
      : Math.log(value / (logRatio * miss - passageTime));
  return { lower, upper: lower + logRatio * width, width };
}

/**
 * Solves W0·(A + I1) + G·(B − I0) + δA·I0 = δAB for w: the fit conditions at both thresholds, rearranged to have
 * positive terms and no pole. Newton's method is applied to the log of the left side, which is nearly linear in w.
 */
function findOptimalWidth(scale: TabulatedScale, miss: number, falseAlarm: number, margin: number): number {
  const { logRatio, limit } = scale;
  const target = logRatio * miss * falseAlarm;
  if (margin < LINEARIZATION_THRESHOLD) {
    const linear = (margin * target) / (scale.highRate * miss + scale.lowRate * falseAlarm);
    if (linear < LINEARIZATION_THRESHOLD) return linear;
  }
  const computeStep = (width: number): number => {
    const { value, slope, lowIntegral, highIntegral, passageTime, passageSlope } = scale.evaluate(width, scratch);
    const remaining = falseAlarm - lowIntegral;
    if (remaining < 0 && passageTime > logRatio * miss) return Infinity;
    const sum = value * (miss + highIntegral) + passageTime * remaining + logRatio * miss * lowIntegral;
    const sumSlope = (slope + logRatio * value) * (miss + highIntegral) + passageSlope * remaining;
    return sumSlope > 0 && sum < Infinity ? Math.log(sum / target) * (sum / sumSlope) : Infinity;
  };
  const waldWidth = (Math.log1p((logRatio * miss) / limit) + Math.log1p((logRatio * falseAlarm) / limit)) / logRatio;
  const maxWidth = Math.min(falseAlarm, 2 * waldWidth + 2, MAX_TABLE_EXPONENT / logRatio - 1);
  return findRootNewton(computeStep, Math.min(0.7 * waldWidth, maxWidth / 2), 0, maxWidth);
}

/** The start at which R0 = R1. */
interface EqualRiskStart {
  toLower: number;
  /** The error probability under the lower rate, if computing it from the start would be ill-conditioned. */
  lowError?: number;
}

/** Requires γ* < 0. `miss` is A. Both risks are in units of c/Δ. */
export function findEqualRiskStart(
  twoSidedExit: TwoSidedExit,
  logRatio: number,
  miss: number,
  thresholds: CanonicalThresholds,
): EqualRiskStart {
  const { lower, upper, width } = thresholds;
  const { start, change, end } = twoSidedExit.setWidth(width);
  const errorWeight = 1 + Math.exp(upper);
  let highRisk = NaN;
  const computeStep = (toLower: number): number => {
    twoSidedExit.setStart(width - toLower, toLower);
    const inverseOdds = Math.exp(-lower - logRatio * toLower);
    highRisk = start.passageTime + start.value * inverseOdds;
    const excess = logRatio * change.lowIntegral + errorWeight * change.value - highRisk;
    const slope = (logRatio * start.value + errorWeight * start.slope) * (1 + inverseOdds);
    return safeguardStep(excess / slope, excess / highRisk, toLower);
  };
  // With high error costs the root is near even odds; with a low `miss`, near where R0 reaches the cost of a miss.
  const cheapMissOdds = (logRatio * logRatio * miss) / (logRatio * end.value + errorWeight * end.slope);
  const guess = Math.log1p(Math.min(Math.exp(-lower), cheapMissOdds)) / logRatio;
  const toLower = findRootNewton(computeStep, Math.min(guess, width), 0, width);
  if (errorWeight * start.slope * Math.min(toLower, 1) < MAX_CONDITION_NUMBER * highRisk) return { toLower };
  computeStep(toLower);
  return { toLower, lowError: (highRisk - logRatio * change.lowIntegral) / (errorWeight * end.value) };
}

/**
 * Keeps a Newton `step` above the convergence tolerance until `residual` is small too. For distant rates, the error
 * under the lower rate drops by orders of magnitude just before each integer distance, where steps are falsely small.
 */
export function safeguardStep(step: number, residual: number, x: number): number {
  return Math.abs(residual) < 1e-7 ? step : Math.sign(residual) * Math.max(Math.abs(step), 2e-9 * Math.min(x, 1));
}
