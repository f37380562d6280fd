import { findRootNewton } from '../../../numerics/roots';
import { expm1MinusX } from '../../../numerics/special';
import type { CanonicalModel } from './canonical-model';
import { SeriesScale } from './series-scale';
import { TabulatedScale } from './tabulated-scale';
import { type ExitSummary, type StartDistances, TwoSidedExit } from './two-sided-exit';

/** The formulas divide by δ. At this δ, the drift is negligible over any width that a design can have. */
const MIN_LOG_RATIO = 1e-40;
const MIN_SERIES_LOG_RATIO = 6;
/** Above this rate, the conjugate rate is below the rounding error. */
const MAX_CONJUGATE_RATE = 40;

/** A true rate, in events per period. */
export interface NormalizedRate {
  /** μ */
  rate: number;
  /** μ − 1, to full relative accuracy. */
  excess: number;
  /** ln μ, to full relative accuracy. */
  logRate: number;
  /** δ: the distance to the conjugate rate, which lies on the other side of 1 and has the same μ·e^(−μ). */
  logRatio: number;
}

export function normalizeRate({ model, slope, scale }: CanonicalModel, theta: number): NormalizedRate {
  const rates = model.hypotheses;
  // Measured from a hypothesis, the excess stays accurate even if the rates are close to the slope.
  return createNormalizedRate(theta / slope, (theta - Math.min(rates.h0, rates.h1)) / slope - 1 / scale.limit);
}

export function createNormalizedRate(rate: number, excess: number): NormalizedRate {
  const logRate = Math.abs(excess) < 0.5 ? Math.log1p(excess) : Math.log(rate);
  return { rate, excess, logRate, logRatio: findConjugateGap(rate, logRate) };
}

/** Solves ±δ/(e^(±δ) − 1) = μ, with the plus sign for μ < 1. */
function findConjugateGap(rate: number, logRate: number): number {
  if (rate === 0) return Infinity;
  if (rate > MAX_CONJUGATE_RATE) return rate;
  const absLogRate = Math.abs(logRate);
  if (absLogRate < 1e-8) return Math.max(2 * absLogRate * (1 + logRate / 6), MIN_LOG_RATIO);
  const computeStep = (gap: number): number => {
    const relativeGap = -Math.expm1(-gap);
    const highExcess = expm1MinusX(-gap) / relativeGap;
    const logHigh = Math.log1p(highExcess);
    const logHighSlope = 1 - highExcess / gap;
    return logRate > 0 ? (logHigh - absLogRate) / logHighSlope : (gap - logHigh - absLogRate) / (1 - logHighSlope);
  };
  const maxGap = logRate > 0 ? rate + 1 : 2 * absLogRate + 1;
  return findRootNewton(computeStep, logRate > 0 ? rate - 1 / rate : 2 * absLogRate, 0, maxGap);
}

/** Accurate to about 1e-10 at any rate, which is treated as the lower or the higher of its conjugate pair. */
export function computeExit({ rate, excess, logRatio }: NormalizedRate, distances: StartDistances): ExitSummary {
  const { toUpper, toLower } = distances;
  if (rate === 0) return { lower: 1, upper: 0, meanTime: toLower };
  const scale = logRatio < MIN_SERIES_LOG_RATIO ? new TabulatedScale(logRatio) : new SeriesScale(logRatio);
  const passage = new TwoSidedExit(scale).setWidth(toUpper + toLower).setStart(toUpper, toLower);
  return excess > 0 ? passage.computeHighRateExit() : passage.computeLowRateExit();
}
