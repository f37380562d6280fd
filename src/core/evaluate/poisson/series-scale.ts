import { poissonPmf } from '../../../numerics/poisson-pmf';
import { poissonTails } from '../../../numerics/poisson-tail';
import { ScaleFunction, type ScaleValues } from './scale-function';

/** Terms more than this many standard deviations before the largest are negligible. */
const TRUNCATION_SDS = 10;

/**
 * Scale functions for rates far from the boundary slope (δ above about 6), where a table would be long and would
 * underflow. They follow from the expected number of downcrossings of the upper line by an unstopped count:
 * e^(δu)·D(u) = Σ Poisson(k; μ1(k − u)) over k > u. A few dozen terms give an error of about 1e-13.
 */
export class SeriesScale extends ScaleFunction {
  evaluate(distance: number, result: ScaleValues): ScaleValues {
    const { logRatio, lowRate, highRate, limit } = this;
    const exponent = logRatio * distance;
    const crossings = this.sumCrossings(distance);
    result.deficit = crossings * Math.exp(-exponent);
    result.value = limit - result.deficit;
    result.passageTime = this.computePassageTime(distance, crossings);
    if (distance < 1) {
      result.slope = lowRate * result.value;
      result.passageSlope = highRate * Math.exp(highRate * distance - logRatio);
      result.lowIntegral = lowRate * distance > 1e-17 ? Math.expm1(lowRate * distance) / lowRate : distance;
      result.highIntegral = Math.expm1(highRate * distance) / highRate;
    } else {
      result.passageSlope = highRate * this.sumCrossings(distance - 1) - lowRate * crossings;
      result.slope = result.passageSlope * Math.exp(-exponent);
      result.lowIntegral = limit * (distance - (lowRate * limit) / 2) + this.integrateDeficit(distance);
      result.highIntegral = (result.value * Math.exp(exponent) - result.passageTime) / logRatio;
    }
    return result;
  }

  /** e^(δu)·D(u) */
  private sumCrossings(distance: number): number {
    if (distance > this.asymptoticStart) return this.deficitLimit;
    return this.sumTerms(this.getFirstCount(distance), distance, poissonPmf);
  }

  /** G(u) = (δ/μ1)·Σ P(Poisson(μ1(k − u)) ≤ k) − e^(δu)·D(u), over k ≥ 0; it is asymptotically linear. */
  private computePassageTime(distance: number, crossings: number): number {
    const { logRatio, highRate, deficitLimit } = this;
    if (distance > this.asymptoticStart)
      return deficitLimit * (logRatio * (distance + (highRate * deficitLimit) / 2) - 1);
    const first = this.getFirstCount(distance);
    const tailSum = this.sumTerms(first, distance, (count, mean) => poissonTails(count + 1, mean).below);
    return (logRatio / highRate) * (first + tailSum) - crossings;
  }

  /** Returns the integral of D from `distance` to ∞, which is Σ D(u + j)/μ0 over j ≥ 1. */
  private integrateDeficit(distance: number): number {
    let sum = 0;
    for (let from = distance; this.logRatio * from < 40; from++) {
      sum += this.sumCrossings(from + 1) * Math.exp(-this.logRatio * from);
    }
    return sum / this.highRate;
  }

  /** Returns the first k whose term is not negligible. The terms peak where μ1(k − u) = k. */
  private getFirstCount(distance: number): number {
    const peak = distance * this.highRate * this.deficitLimit;
    return Math.floor(Math.max(distance, peak - TRUNCATION_SDS * Math.sqrt(peak) * this.deficitLimit - 1)) + 1;
  }

  private sumTerms(first: number, distance: number, getTerm: (count: number, mean: number) => number): number {
    let sum = 0;
    for (let count = first; ; count++) {
      const mean = this.highRate * (count - distance);
      const term = getTerm(count, mean);
      sum += term;
      if (mean > count && !(term > 1e-17 * sum)) return sum;
    }
  }
}
