import { createPrecisionError, UnsolvableProblemError } from '../../errors';
import type { Model, PerHypothesis } from '../../model/model';
import { MAX_TABLE_EXPONENT, TabulatedScale } from './tabulated-scale';

/** A Poisson model in the form that the formulas assume: H1 is the higher rate. */
export interface CanonicalModel {
  model: Model;
  /** True if the user's H1 is the lower rate. */
  isSwapped: boolean;
  /** Δ: the difference of the rates. */
  rateGap: number;
  /** Δ/δ, where δ is the log rate ratio: the boundary slope, and so the number of periods per unit of user time. */
  slope: number;
  scale: TabulatedScale;
}

/** Sweeps and sliders usually keep the rate ratio, so its table can be reused. */
let cachedScale: TabulatedScale | null = null;

export function toCanonicalModel(model: Model): CanonicalModel {
  const [rates, { perUnit, slope }] = [model.hypotheses, model.llr];
  const logRatio = Math.abs(perUnit);
  if (!(2 * logRatio < MAX_TABLE_EXPONENT)) {
    const message = 'The ratio of the rates is too large for double precision.';
    throw new UnsolvableProblemError('beyond-precision', message, 'rates');
  }
  if (cachedScale?.logRatio !== logRatio) cachedScale = new TabulatedScale(logRatio);
  return { model, isSwapped: perUnit < 0, rateGap: Math.abs(rates.h1 - rates.h0), slope, scale: cachedScale };
}

/** Assigns the values for the lower and the higher rate to the user's hypotheses. */
export function toUserOrder(low: number, high: number, isSwapped: boolean): PerHypothesis {
  return isSwapped ? { h0: high, h1: low } : { h0: low, h1: high };
}

/** Throws if the likelihood ratio across `width` jumps exceeds the range of the table. */
export function checkTableWidth({ logRatio }: TabulatedScale, width: number, key: 'costs' | 'targets'): void {
  if (!(logRatio * (width + 1) < MAX_TABLE_EXPONENT)) throw createPrecisionError(key);
}
