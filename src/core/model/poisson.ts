import { poissonTails, type TailProbabilities } from '../../numerics/poisson-tail';
import type { Random } from '../../numerics/random';
import { CountDistribution } from './count-distribution';
import { computeLogRatio, CountModel } from './count-model';
import type { LlrCoefficients, Model, PerHypothesis, Step } from './model';

/** A homogeneous Poisson process: X is the event count. */
export class PoissonModel extends CountModel implements Model {
  readonly name = 'poisson';
  readonly thetaRange = { lower: 0, upper: Infinity };
  readonly hasContinuousTime = true;
  readonly llr: LlrCoefficients;

  constructor(readonly hypotheses: PerHypothesis) {
    super();
    const perUnit = computeLogRatio(hypotheses.h1, hypotheses.h0);
    this.llr = { perUnit, slope: (hypotheses.h1 - hypotheses.h0) / perUnit };
  }

  get bhattacharyyaRate(): number {
    const { h0, h1 } = this.hypotheses;
    return ((h1 - h0) / (Math.sqrt(h0) + Math.sqrt(h1))) ** 2 / 2;
  }

  getMeanRate(rate: number): number {
    return rate;
  }

  getVarianceRate(rate: number): number {
    return rate;
  }

  getMaxCount(): number {
    return Infinity;
  }

  computeTails(rate: number, time: number, count: number): TailProbabilities {
    return poissonTails(count, rate * time);
  }

  createSampler(rate: number, { length }: Step): (random: Random) => number {
    return (random) => random.drawPoisson(rate * length);
  }

  swapHypotheses(): Model {
    return new PoissonModel({ h0: this.hypotheses.h1, h1: this.hypotheses.h0 });
  }

  createIncrement(rate: number, { length }: Step): CountDistribution {
    return new CountDistribution().setPoisson(rate * length);
  }

  getTilt(rate: number, reference: number): number {
    return computeLogRatio(rate, reference);
  }

  applyTilt(reference: number, tilt: number): number {
    return reference * Math.exp(tilt);
  }

  getCumulant(rate: number, reference: number, { length }: Step): number {
    return (rate - reference) * length;
  }
}
