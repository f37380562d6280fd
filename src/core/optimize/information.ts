import { getMidpointTheta, type Model } from '../model/model';

/** Rates that size grids, searches and work limits. No reported value depends on them. */
export interface InformationRates {
  /** The mean of the two Kullback–Leibler rates. */
  information: number;
  /** The variance of the log odds per unit of time, at the midpoint parameter value. */
  variance: number;
  bhattacharyyaRate: number;
  /** What one event adds to the log odds; 0 for a signal. */
  jump: number;
}

export function computeInformationRates(model: Model): InformationRates {
  const { hypotheses, llr, bhattacharyyaRate } = model;
  const information = ((model.getMeanRate(hypotheses.h1) - model.getMeanRate(hypotheses.h0)) * llr.perUnit) / 2;
  const variance = model.getVarianceRate(getMidpointTheta(model)) * llr.perUnit ** 2;
  return { information, variance, bhattacharyyaRate, jump: model.isDiscrete ? llr.perUnit : 0 };
}

/** Returns a time that a test of this `width` exceeds, under either hypothesis, 1e9 times less often than it errs. */
export function estimateMaxStoppingTime(rates: InformationRates, width: number, every: number): number {
  const { jump, variance, bhattacharyyaRate } = rates;
  const withOvershoot = width + 2 * jump + 2 * Math.sqrt(variance * every);
  return every + (22 + width) / (bhattacharyyaRate + (4.5 * variance) / withOvershoot ** 2);
}
