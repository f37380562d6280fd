import { binomialTails } from '../../numerics/binomial';
import type { TailProbabilities } from '../../numerics/poisson-tail';
import type { Random } from '../../numerics/random';
import type { Bounds } from './bounds';
import { CountDistribution } from './count-distribution';
import { computeLogRatio, CountModel } from './count-model';
import type { LlrCoefficients, Model, PerHypothesis, Step } from './model';

/** At these odds every trial is an event, in double precision. */
const MAX_ODDS = 1e150;
const ONE_TRIAL: Step = { length: 1 };

/**
 * Pass/fail trials: time counts the trials, and X the events. Two rates are the same model, conditional on the total of
 * both arms: each event is the new arm's with odds of the rate ratio times the odds of its `share` of the exposure.
 */
export class BinomialModel extends CountModel implements Model {
  readonly name: 'binomial' | 'two-rates';
  readonly thetaRange: Bounds;
  readonly llr: LlrCoefficients;
  readonly bhattacharyyaRate: number;
  readonly hasContinuousTime = false;

  /** With a `share` the parameter is a rate ratio; with null it is a proportion. */
  constructor(
    readonly hypotheses: PerHypothesis,
    readonly share: number | null = null,
  ) {
    super();
    const { h0, h1 } = hypotheses;
    this.name = share === null ? 'binomial' : 'two-rates';
    this.thetaRange = { lower: 0, upper: share === null ? 1 : Infinity };
    const perUnit = this.getTilt(h1, h0);
    this.llr = { perUnit, slope: this.getCumulant(h1, h0, ONE_TRIAL) / perUnit };
    const [root0, root1] = [h0, h1].map((theta) => Math.sqrt(this.getOdds(theta, ONE_TRIAL)));
    this.bhattacharyyaRate = Math.log1p(((root1 - root0) / (1 + root0 * root1)) ** 2) / 2;
  }

  getMeanRate(theta: number, step = ONE_TRIAL): number {
    return 1 / (1 + 1 / this.getOdds(theta, step));
  }

  getVarianceRate(theta: number, step = ONE_TRIAL): number {
    return this.getMeanRate(theta, step) / (1 + this.getOdds(theta, step));
  }

  getMaxCount(trials: number): number {
    return trials;
  }

  computeTails(theta: number, trials: number, count: number): TailProbabilities {
    return binomialTails(count, trials, this.getOdds(theta, ONE_TRIAL));
  }

  createSampler(theta: number, step: Step): (random: Random) => number {
    const odds = this.getOdds(theta, step);
    return (random) => random.drawBinomial(step.length, odds);
  }

  swapHypotheses(): Model {
    return new BinomialModel({ h0: this.hypotheses.h1, h1: this.hypotheses.h0 }, this.share);
  }

  createIncrement(theta: number, step: Step): CountDistribution {
    const parts = step.parts?.map((part) => this.createIncrement(theta, part));
    if (parts) return parts.reduce((sum, part) => sum.addIndependent(part));
    return new CountDistribution().setBinomial(step.length, this.getOdds(theta, step));
  }

  getTilt(theta: number, reference: number): number {
    return computeLogRatio(this.getOdds(theta, ONE_TRIAL), this.getOdds(reference, ONE_TRIAL));
  }

  applyTilt(reference: number, tilt: number): number {
    if (this.share !== null) return reference * Math.exp(tilt);
    return 1 / (1 + Math.exp(-tilt) / this.getOdds(reference, ONE_TRIAL));
  }

  getCumulant(theta: number, reference: number, step: Step): number {
    if (step.parts) return step.parts.reduce((sum, part) => sum + this.getCumulant(theta, reference, part), 0);
    const odds = this.getOdds(theta, step);
    const referenceOdds = this.getOdds(reference, step);
    const sign = odds > referenceOdds ? 1 : -1;
    return sign * step.length * Math.log1p(Math.abs(odds - referenceOdds) / (1 + Math.min(odds, referenceOdds)));
  }

  private getOdds(theta: number, { share = this.share ?? undefined }: Step): number {
    return Math.min(share === undefined ? theta / (1 - theta) : (theta * share) / (1 - share), MAX_ODDS);
  }
}
