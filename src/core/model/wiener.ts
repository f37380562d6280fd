import { normalCdf } from '../../numerics/normal';
import type { TailProbabilities } from '../../numerics/poisson-tail';
import type { Random } from '../../numerics/random';
import { clamp } from '../../numerics/special';
import type { LlrCoefficients, Model, PerHypothesis, Step } from './model';
import { NormalIncrement, PANELS } from './panels';

/** Clamps the drift so that its square is finite. Far smaller drifts already stop any test immediately. */
const MAX_LOG_ODDS_DRIFT = 1e18;
/** Bounds a step's mean, in units of 1 + its SD: a larger one crosses any limit and would round away the nodes. */
const MAX_STEP_MEAN = 1e9;

/**
 * dX = drift · intensity dt + noise dW. The grid coordinate z is the log likelihood ratio, negated if H1 lies below so
 * that z increases with X. The log likelihood ratio moves as ±s/2 + W(s) in the information time s = k²t.
 */
export class WienerModel implements Model {
  readonly name = 'wiener';
  readonly thetaRange = { lower: -Infinity, upper: Infinity };
  readonly isDiscrete = false;
  readonly hasContinuousTime = true;
  readonly grid = PANELS;
  readonly llr: LlrCoefficients;
  /** k, which is negative if H1 lies below. */
  readonly signalToNoise: number;
  readonly bhattacharyyaRate: number;

  constructor(
    readonly hypotheses: PerHypothesis,
    readonly noise: number,
    readonly intensity = 1,
  ) {
    const { h0, h1 } = hypotheses;
    this.signalToNoise = (intensity * (h1 - h0)) / noise;
    this.llr = { perUnit: this.signalToNoise / noise, slope: (intensity * (h0 + h1)) / 2 };
    this.bhattacharyyaRate = this.signalToNoise ** 2 / 8;
  }

  /** Returns the drift of the log odds per unit of their variance: −1/2 under H0 and 1/2 under H1. */
  getLogOddsDrift(theta: number): number {
    const { h0, h1 } = this.hypotheses;
    return clamp((theta - h0 + (theta - h1)) / (2 * (h1 - h0)), -MAX_LOG_ODDS_DRIFT, MAX_LOG_ODDS_DRIFT);
  }

  getMeanRate(drift: number): number {
    return drift * this.intensity;
  }

  getVarianceRate(): number {
    return this.noise ** 2;
  }

  getMaxCount(): number {
    return Infinity;
  }

  computeTails(drift: number, time: number, x: number): TailProbabilities {
    const zScore = (x - this.getMeanRate(drift) * time) / (this.noise * Math.sqrt(time));
    return { below: normalCdf(zScore), atLeast: normalCdf(-zScore) };
  }

  createSampler(drift: number, { length }: Step): (random: Random) => number {
    const [mean, sd] = [this.getMeanRate(drift) * length, this.noise * Math.sqrt(length)];
    return (random) => mean + sd * random.drawNormal();
  }

  swapHypotheses(): Model {
    return new WienerModel({ h0: this.hypotheses.h1, h1: this.hypotheses.h0 }, this.noise, this.intensity);
  }

  toGrid(x: number, time: number): number {
    return Math.abs(this.llr.perUnit) * (x - this.llr.slope * time);
  }

  fromGrid(z: number, time: number): number {
    return this.llr.slope * time + z / Math.abs(this.llr.perUnit);
  }

  createIncrement(theta: number, step: Step): NormalIncrement {
    const variance = this.getStepVariance(step);
    const [sd, mean] = [Math.sqrt(variance), this.getGridDrift(theta) * variance];
    return new NormalIncrement(clamp(mean, -MAX_STEP_MEAN * (1 + sd), MAX_STEP_MEAN * (1 + sd)), sd);
  }

  getTilt(theta: number, reference: number): number {
    return this.getGridDrift(theta) - this.getGridDrift(reference);
  }

  applyTilt(reference: number, tilt: number): number {
    return reference + tilt * Math.sign(this.signalToNoise) * (this.hypotheses.h1 - this.hypotheses.h0);
  }

  getCumulant(theta: number, reference: number, step: Step): number {
    const driftSum = this.getGridDrift(theta) + this.getGridDrift(reference);
    return (this.getTilt(theta, reference) * driftSum * this.getStepVariance(step)) / 2;
  }

  private getGridDrift(theta: number): number {
    return Math.sign(this.signalToNoise) * this.getLogOddsDrift(theta);
  }

  private getStepVariance({ length, intensity = this.intensity }: Step): number {
    return ((this.signalToNoise * intensity) / this.intensity) ** 2 * length;
  }
}
