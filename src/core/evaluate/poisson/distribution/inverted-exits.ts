import { Complex } from '../../../../numerics/complex';
import { clamp } from '../../../../numerics/special';
import { createNormalizedRate, type NormalizedRate } from '../normalized-rate';
import type { ExitSummary, StartDistances } from '../two-sided-exit';
import { ConjugateRates, MIN_TWO_ROOT_DISTANCE } from './conjugate-rates';

/** The inversion is valid for exits with at least this many events. */
export const MIN_INVERSION_COUNT = 128;

// In units of the integrand's peak width: the trapezoid step, and the contour's minimum distance from a pole.
const NODE_SPACING = 0.36;
const MIN_POLE_DISTANCE = 1.5;
const NODE_COUNT = 25;
/** A tail below this fraction of a side's probability is within the method's error, and is treated as 0. */
const TAIL_TOLERANCE = 1e-9;
/** After this multiple of w² periods, the continuing mass is below e^(−100). */
const HORIZON = 25;

/** Far above any true rate, and still small enough for complex division. */
const MAX_TILTED_RATE = 1e50;

/** One side's Laplace transform, and the `time` at which to invert it. */
interface InversionProblem {
  time: number;
  /** The count at an exit at `time`, and `time` − `count`, which is stored because the subtraction may cancel. */
  count: number;
  lead: number;
  /** Selects the conjugate rate under which `count` is typical. */
  tilt: 'logLow' | 'logHigh';
  /** The side's total exit probability. */
  total: number;
  /** The residue of the integrand at the true rate. */
  residue(): number;
  /** The integrand in δ, without its exponential factor. `logTilt` is ln(tilted rate/μ). */
  amplitude(pair: ConjugateRates, logTilt: Complex): Complex;
}

/**
 * The distribution of late exits from a wide region, by Laplace inversion. Discounting tilts the rate μ to a pair ζ, ξ
 * whose difference δ is the variable of integration, so no root finding is needed. The Bromwich contour passes through
 * the saddle point, where the integrand is nearly Gaussian, so the trapezoid rule needs a fixed number of nodes for any
 * width, drift and time. The transforms are exact for counts, so the CDF keeps its steps and oscillation. The absolute
 * error is about 1e-8 of each side's probability. Domain: w ≥ 20, and at least `MIN_INVERSION_COUNT` events.
 */
export class InvertedExitTimes {
  private readonly width: number;

  constructor(
    private readonly start: StartDistances,
    private readonly normalized: NormalizedRate,
    private readonly exit: ExitSummary,
  ) {
    this.width = start.toUpper + start.toLower;
  }

  /** The transform is e^(−Φ(w − u))·W(u)/W(w), and dividing by 1 − e^(−q) accumulates its atoms. */
  lowerCdf(atomCount: number): number {
    const { toUpper, toLower } = this.start;
    const { rate, excess } = this.normalized;
    const total = this.exit.lower;
    const amplitude = (pair: ConjugateRates, logTilt: Complex): Complex => {
      const discount = logTilt.expm1MinusX().scale(rate).add(logTilt.scale(excess));
      const discountSlope = pair.lowShortfall.multiply(pair.highExcess).divide(pair.gap);
      const divisor = pair.evaluateScale(this.width).multiply(discount.scale(-1).expm1().scale(-1));
      return pair.evaluateScale(toUpper).multiply(discountSlope).divide(divisor);
    };
    const count = atomCount - 1;
    const residue = (): number => total;
    const time = toLower + count;
    return this.invertTransform({ time, count, lead: toLower, tilt: 'logLow', total, residue, amplitude });
  }

  /** Equals μ times the expected time spent within one jump of the upper line, from the stopped count's resolvent. */
  upperCdf(time: number): number {
    const { toUpper } = this.start;
    const { rate, logRate } = this.normalized;
    const count = Math.floor(toUpper + time);
    const phase = clamp(toUpper - count + time, 0, 1);
    const amplitude = (pair: ConjugateRates, logTilt: Complex): Complex => {
      const highOffset = logTilt.expm1().scale(rate);
      const lowOffset = pair.logLow.addReal(-logRate).expm1().scale(rate);
      const withinPeriod = pair.gap.scale(-phase).expm1().multiply(highOffset).divide(pair.gap).addReal(1);
      return this.evaluateResolvent(pair).multiply(withinPeriod).divide(highOffset).divide(lowOffset).scale(-rate);
    };
    const total = this.exit.upper;
    const residue = (): number => (toUpper < MIN_TWO_ROOT_DISTANCE ? this.computeResidueNearLine() : total);
    return this.invertTransform({ time, count, lead: phase - toUpper, tilt: 'logHigh', total, residue, amplitude });
  }

  /**
   * Returns the factor of the resolvent that depends on the start. Near the upper line it differs from the exact factor
   * by an even function of δ, which affects only the residue.
   */
  private evaluateResolvent(pair: ConjugateRates): Complex {
    const { toUpper, toLower } = this.start;
    const { gap, lowShortfall, highExcess } = pair;
    const atWidth = pair.evaluateScale(this.width);
    if (toUpper >= MIN_TWO_ROOT_DISTANCE) return gap.scale(-toLower).expm1().divide(atWidth).scale(-1);
    const reflection = gap.scale(-this.width).exp().divide(atWidth).add(highExcess.scale(0.5));
    const scale = gap.scale(toUpper).exp().multiply(pair.evaluateScale(toUpper));
    return scale.multiply(reflection).multiply(lowShortfall).scale(-1);
  }

  private computeResidueNearLine(): number {
    const { logRatio, excess } = this.normalized;
    const pair = new ConjugateRates(new Complex(logRatio));
    const { re } = this.evaluateResolvent(pair);
    if (excess > 0) return re / pair.lowShortfall.re;
    return (re * Math.exp(-logRatio * this.start.toUpper)) / pair.highExcess.re;
  }

  private invertTransform(problem: InversionProblem): number {
    const { time, total } = problem;
    if (total === 0 || time > HORIZON * this.width ** 2) return total;
    if (problem.count > MAX_TILTED_RATE * time) return 0;
    const { abscissa, peakWidth } = this.chooseContour(problem);
    let sum = 0;
    for (let node = 0; node < NODE_COUNT; node++) {
      const term = this.evaluateIntegrand(problem, new Complex(abscissa, node * NODE_SPACING * peakWidth));
      if (node === 0 && term === 0) break;
      sum += node === 0 ? term / 2 : term;
    }
    const integral = (sum * NODE_SPACING * peakWidth) / Math.PI;
    const cdf = integral + (abscissa > this.normalized.logRatio ? total - problem.residue() : total);
    return cdf > total * (1 - TAIL_TOLERANCE) ? total : Math.max(cdf, 0);
  }

  /** Returns the real part of δ on the contour, and the width of the integrand's peak along it. */
  private chooseContour({ time, count, lead, tilt }: InversionProblem): { abscissa: number; peakWidth: number } {
    const pole = this.normalized.logRatio;
    const hasSaddle = tilt === 'logLow' ? lead > 0 : lead < 0;
    const saddle = hasSaddle ? createNormalizedRate(count / time, -lead / time).logRatio : 0;
    // The width in the logarithm of the tilted rate is 1/√count.
    const { gap, highExcess, lowShortfall } = new ConjugateRates(new Complex(Math.max(saddle, 1e-3)));
    const peakWidth = gap.re / (tilt === 'logLow' ? highExcess : lowShortfall).re / Math.sqrt(count);
    const minDistance = MIN_POLE_DISTANCE * peakWidth;
    const abscissa = Math.max(saddle, minDistance);
    if (Math.abs(abscissa - pole) >= minDistance) return { abscissa, peakWidth };
    return { abscissa: abscissa > pole || pole < 2 * minDistance ? pole + minDistance : pole - minDistance, peakWidth };
  }

  private evaluateIntegrand({ time, count, lead, tilt, amplitude }: InversionProblem, gap: Complex): number {
    const { rate, excess, logRate } = this.normalized;
    const pair = new ConjugateRates(gap);
    const logTilt = pair[tilt].addReal(-logRate);
    const surplus = Math.abs(excess) < 0.5 ? time * excess + lead : time * rate - count;
    const curvature = logTilt.expm1MinusX();
    const exponent = curvature.scale(time * rate).add(logTilt.scale(surplus));
    return exponent.re > -700 ? exponent.exp().multiply(amplitude(pair, logTilt)).re : 0;
  }
}
