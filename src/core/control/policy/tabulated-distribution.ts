import { findPartitionPoint } from '../../../numerics/binary-search';
import { integrateGauss } from '../../../numerics/quadrature';
import { findRootBrent } from '../../../numerics/roots';
import { clamp } from '../../../numerics/special';
import { HYPOTHESES, type Hypothesis, type PerHypothesis } from '../../model/model';
import type { Atom, StoppingTimeDistribution } from '../../plan/characteristics';

/** The probability of having stopped for each hypothesis by `time`. */
export interface CdfKnot extends PerHypothesis {
  time: number;
}

/** A knot is dropped if the gap after it is below this fraction of the nearby gaps: it adds noise to the slopes. */
const MIN_GAP_RATIO = 0.5;

/** A distribution without atoms, by monotone cubic interpolation of its CDF (Fritsch and Carlson 1980). */
export class TabulatedDistribution implements StoppingTimeDistribution {
  readonly approximate = true;
  private readonly times: number[];
  private readonly values: PerHypothesis<number[]>;
  private readonly slopes: PerHypothesis<number[]>;

  /** Each side is scaled to end at its entry in `totals`. */
  constructor(allKnots: readonly CdfKnot[], totals: PerHypothesis) {
    const knots = allKnots.filter(
      ({ time }, index) =>
        index < 2 ||
        index === allKnots.length - 1 ||
        allKnots[index + 1].time - time >=
          MIN_GAP_RATIO * Math.min(time - allKnots[index - 1].time, (allKnots[index + 2]?.time ?? 0) - time),
    );
    this.times = knots.map(({ time }) => time);
    const [h0, h1] = HYPOTHESES.map((side) => {
      let runningMax = 0;
      const last = knots[knots.length - 1][side];
      return knots.map((knot) => (runningMax = clamp(knot[side] / last || 0, runningMax, 1)) * totals[side]);
    });
    this.values = { h0, h1 };
    this.slopes = { h0: computeMonotoneSlopes(this.times, h0), h1: computeMonotoneSlopes(this.times, h1) };
  }

  cdf(time: number, side?: Hypothesis): number {
    if (!side) return Math.min(this.cdf(time, 'h0') + this.cdf(time, 'h1'), 1);
    return this.interpolate(time, side).value;
  }

  density(time: number, side?: Hypothesis): number {
    return side ? this.interpolate(time, side).slope : this.density(time, 'h0') + this.density(time, 'h1');
  }

  atoms(): Atom[] {
    return [];
  }

  quantile(level: number, side?: Hypothesis): number {
    const { times } = this;
    const next = findPartitionPoint(times, (time) => this.cdf(time, side) < level);
    if (next === 0 || next === times.length) return times[Math.min(next, times.length - 1)];
    return findRootBrent((time) => this.cdf(time, side) - level, times[next - 1], times[next]);
  }

  laplace(rate: number, side?: Hypothesis): number {
    const { times } = this;
    const getDiscountedDensity = (time: number): number => this.density(time, side) * Math.exp(-rate * time);
    const integrals = times.slice(1).map((to, index) => integrateGauss(getDiscountedDensity, times[index], to, 1, 4));
    return integrals.reduce((sum, integral) => sum + integral, 0);
  }

  private interpolate(time: number, side: Hypothesis): { value: number; slope: number } {
    const [{ times }, values, slopes] = [this, this.values[side], this.slopes[side]];
    const next = findPartitionPoint(times, (knot) => knot <= time);
    if (next === 0 || next === times.length) return { value: values[Math.max(next - 1, 0)], slope: 0 };
    const gap = times[next] - times[next - 1];
    const [fraction, chord] = [(time - times[next - 1]) / gap, (values[next] - values[next - 1]) / gap];
    const [leftSlope, rightSlope] = [slopes[next - 1], slopes[next]];
    const [quadratic, cubic] = [3 * chord - 2 * leftSlope - rightSlope, leftSlope + rightSlope - 2 * chord];
    return {
      value: values[next - 1] + gap * fraction * (leftSlope + fraction * (quadratic + fraction * cubic)),
      slope: Math.max(leftSlope + fraction * (2 * quadratic + 3 * fraction * cubic), 0),
    };
  }
}

/** Returns the slope of the parabola through each three knots, limited so that the cubic is monotone. */
function computeMonotoneSlopes(times: readonly number[], values: readonly number[]): number[] {
  return times.map((time, index) => {
    const [before, after] = [time - times[index - 1], times[index + 1] - time];
    const [left, right] = [(values[index] - values[index - 1]) / before, (values[index + 1] - values[index]) / after];
    if (index === 0 || index === times.length - 1) return index === 0 ? right : left;
    return Math.min((left * after + right * before) / (before + after), 3 * left, 3 * right);
  });
}
