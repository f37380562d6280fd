import { poissonPmf } from '../../../numerics/poisson-pmf';
import { findRootBrent } from '../../../numerics/roots';
import type { Model, PerHypothesis } from '../../model/model';
import type { RiskCurve } from '../../optimize/fixed-sample-risk';
import { computeExpectedLoss } from '../../optimize/fixed-sample-test';

/**
 * Returns the risk curve of fixed-sample tests. `weights` are each hypothesis's prior times its error cost. Each
 * critical count is optimal over an interval of lengths, in which the loss decreases at a log-concave rate that ends at
 * 0. So the risk has at most one local minimum per interval, and those minima are the candidate lengths.
 */
export function createPoissonRiskCurve(model: Model, weights: PerHypothesis, runningCost: number): RiskCurve {
  const rates = model.hypotheses;
  const [low, high] = rates.h0 < rates.h1 ? (['h0', 'h1'] as const) : (['h1', 'h0'] as const);
  const { perUnit, slope } = model.llr;
  const rateGap = rates[high] - rates[low];
  const period = 1 / slope;
  // The count at which both decisions have equal cost is slope · length + intercept.
  const intercept = Math.log(weights[low] / weights[high]) / Math.abs(perUnit);
  const firstCount = Math.max(Math.floor(intercept), 0) + 1;

  const findOptimalLength = (count: number): number => {
    const end = (count - intercept) * period;
    const getNetGain = (lead: number): number =>
      weights[high] * rates[high] * poissonPmf(count - 1, rates[high] * (end - lead)) * -Math.expm1(-rateGap * lead) -
      runningCost;
    const getLogGainSlope = (lead: number): number =>
      rates[high] + rateGap / Math.expm1(rateGap * lead) - (count > 1 ? (count - 1) / (end - lead) : 0);
    const start = Math.min(period, end);
    const peak =
      start > 0 && getLogGainSlope(start) < 0 ? findRootBrent(getLogGainSlope, 0, start, 1e-6 * start) : start;
    return end - (getNetGain(peak) > 0 ? findRootBrent(getNetGain, 0, peak) : peak);
  };
  return {
    runningCost,
    getExpectedLoss: (length) => computeExpectedLoss(model, weights, length),
    getLength: (index) => findOptimalLength(firstCount + index),
    startIndex: 0,
  };
}
