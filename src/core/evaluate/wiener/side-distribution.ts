import erfcx from '@stdlib/math-base-special-erfcx';
import { fastExp } from '../../../numerics/fast-exp';
import { integrateGauss } from '../../../numerics/quadrature';
import { computeExitProbability } from './brownian-exit';

/** Terms smaller than exp(−TRUNCATION_EXPONENT) times the first are omitted. */
const TRUNCATION_EXPONENT = 35;
const MODE_COUNT = 12;
const FIRST_MODE_RATE = Math.PI ** 2 / 2;
const PEAK_DENSITY = 1 / Math.sqrt(2 * Math.PI);
/** Terms whose arguments differ by less than this are not subtracted directly, to avoid cancellation. */
const CANCELLATION_GAP = 0.05;

/**
 * The joint distribution of the exit time from an interval of width 1 and of exiting at the target end (see
 * brownian-exit.ts). The relative error is about 1e-12 at any positive time.
 *
 * At small times the method of images needs at most the start and its reflection in the other end. From `modesFrom` on,
 * where a third image would matter, the eigenfunction series is used, as a polynomial in one exponential.
 */
export class SideDistribution {
  readonly probability: number;
  private readonly speed: number;
  /** A drift away from the target only multiplies the distribution by exp(`logScale`). */
  private readonly logScale: number;
  private readonly reflectionFrom: number;
  private readonly modesFrom: number;
  private readonly densityWeights = new Array<number>(MODE_COUNT);
  private readonly tailWeights = new Array<number>(MODE_COUNT);

  constructor(
    private readonly toTarget: number,
    private readonly toOther: number,
    drift: number,
  ) {
    this.probability = computeExitProbability(toTarget, toOther, drift);
    this.speed = Math.abs(drift);
    this.logScale = Math.min(2 * drift * toTarget, 0);
    // Near the target, the reflection and the third image cancel, so neither is used.
    const isNearTarget = toTarget < 0.01;
    this.modesFrom = (2 * (isNearTarget ? 0.96 : 1 + toTarget)) / TRUNCATION_EXPONENT;
    this.reflectionFrom = isNearTarget ? Infinity : (2 * toOther) / TRUNCATION_EXPONENT;
    for (let mode = 1; mode <= MODE_COUNT; mode++) {
      const sign = toTarget > toOther && mode % 2 === 0 ? -1 : 1;
      const weight = sign * mode * Math.PI * Math.sin(mode * Math.PI * Math.min(toTarget, toOther));
      this.densityWeights[mode - 1] = weight;
      this.tailWeights[mode - 1] = weight / (mode * mode * FIRST_MODE_RATE + 0.5 * drift * drift);
    }
  }

  computeDensity(time: number): number {
    if (time >= this.modesFrom) return this.sumModes(this.densityWeights, time);
    const inverse = 1 / time;
    const gaussian = this.getGaussianFactor(time, inverse);
    const distance = time < this.reflectionFrom ? this.toTarget : this.subtractReflection(-2 * this.toOther * inverse);
    return gaussian > 0 ? PEAK_DENSITY * distance * gaussian * inverse * Math.sqrt(inverse) : 0;
  }

  cdf(time: number): number {
    if (time >= this.modesFrom) return this.probability - this.sumModes(this.tailWeights, time);
    return Math.min(this.sumImages(time), this.probability);
  }

  /** Returns the exponential factor of the first image. */
  private getGaussianFactor(time: number, inverse: number): number {
    const gap = this.toTarget - this.speed * time;
    return Math.exp(this.logScale - 0.5 * gap * gap * inverse);
  }

  /** Returns the start's distance to the target minus exp(`decay`) times that of its reflection. */
  private subtractReflection(decay: number): number {
    const expm1Decay = decay < -CANCELLATION_GAP ? Math.exp(decay) - 1 : Math.expm1(decay);
    return -2 * this.toOther - (1 + this.toOther) * expm1Decay;
  }

  /** Sums the eigenfunction series, whose mode n decays as q^(n²). Four terms are unrolled; the rest recur. */
  private sumModes(weights: readonly number[], time: number): number {
    const { speed } = this;
    const decay = -FIRST_MODE_RATE * time;
    const first = Math.exp(this.logScale + speed * (this.toTarget - 0.5 * speed * time) + decay);
    const q = fastExp(decay);
    const q2 = q * q;
    const q3 = q2 * q;
    const q5 = q3 * q2;
    let ratio = q5 * q2;
    let power = q3 * q5 * ratio;
    let sum = weights[0] + q3 * (weights[1] + q5 * weights[2]) + power * weights[3];
    for (let index = 4; (power *= ratio *= q2) > 1e-15 && index < MODE_COUNT; index++) sum += weights[index] * power;
    return first * sum;
  }

  /**
   * Returns the CDF by the method of images, each of which contributes an inverse Gaussian CDF. Once the drift has
   * covered an image's distance, that CDF is computed as its limit minus a tail, so that nothing overflows and rounding
   * cannot make the sum decrease.
   */
  private sumImages(time: number): number {
    const { toTarget, toOther, speed, logScale } = this;
    const inverse = 1 / time;
    const halfGaussian = 0.5 * this.getGaussianFactor(time, inverse);
    const scale = Math.sqrt(0.5 * inverse);
    const shift = speed * time * scale;
    const start = toTarget * scale;
    const isPassed = start - shift < 0.5;
    if (!(halfGaussian > 0)) return isPassed ? this.probability : 0;
    const first = computeImageTerm(start, shift, isPassed);
    if (time < this.reflectionFrom) return (isPassed ? Math.exp(logScale) : 0) + halfGaussian * first;

    const step = 2 * toOther * scale;
    const decay = -2 * toOther * inverse;
    const areBothPassed = step < CANCELLATION_GAP ? isPassed : start + step - shift < 0.5;
    const second = computeImageTerm(start + step, shift, areBothPassed);
    const difference =
      step < CANCELLATION_GAP
        ? subtractErfcx(start + shift, step) +
          subtractErfcx(isPassed ? shift - start - step : start - shift, step) -
          Math.expm1(decay) * second
        : first - Math.exp(decay) * second;
    const limit = isPassed ? Math.exp(logScale) * (areBothPassed ? -Math.expm1(-2 * speed * toOther) : 1) : 0;
    return limit + halfGaussian * difference;
  }
}

/** Returns an image's CDF, or minus its tail if `isPassed`, over half its Gaussian factor. Lengths are over √(2t). */
function computeImageTerm(distance: number, shift: number, isPassed: boolean): number {
  return isPassed ? -subtractErfcx(shift - distance, 2 * distance) : erfcx(distance - shift) + erfcx(distance + shift);
}

/** Returns erfcx(from) − erfcx(from + step), by integrating the derivative if `step` is small. */
function subtractErfcx(from: number, step: number): number {
  if (step >= CANCELLATION_GAP) return erfcx(from) - erfcx(from + step);
  return integrateGauss((offset) => 2 / Math.sqrt(Math.PI) - 2 * (from + offset) * erfcx(from + offset), 0, step, 1, 4);
}
