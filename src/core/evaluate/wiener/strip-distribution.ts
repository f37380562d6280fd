import type { Hypothesis } from '../../model/model';
import type { Atom, StoppingTimeDistribution } from '../../plan/characteristics';
import { invertCdf } from '../quantile';
import { computeExitLaplace, computeMeanExitTime } from './brownian-exit';
import { SideDistribution } from './side-distribution';

/** The log odds, rescaled so that the thresholds are 1 apart and the variance per unit of scaled time is 1. */
export interface Strip {
  toLower: number;
  toUpper: number;
  /** Positive toward the upper threshold, where H1 is decided. */
  drift: number;
  /** Units of scaled time per unit of the user's time. */
  timeScale: number;
}

/** The distribution of the exit time from a strip (Proposition 5.1, for any drift), in the user's time unit. */
export class StripDistribution implements StoppingTimeDistribution {
  readonly approximate = false;
  private readonly lower: SideDistribution;
  private readonly upper: SideDistribution;

  constructor(private readonly strip: Strip) {
    const { toLower, toUpper, drift } = strip;
    this.lower = new SideDistribution(toLower, toUpper, -drift);
    this.upper = new SideDistribution(toUpper, toLower, drift);
  }

  density(time: number, side?: Hypothesis): number {
    const { timeScale } = this.strip;
    const scaledTime = time * timeScale;
    if (!(scaledTime > 0 && scaledTime < Infinity)) return 0;
    if (side === undefined)
      return timeScale * (this.lower.computeDensity(scaledTime) + this.upper.computeDensity(scaledTime));
    return timeScale * (side === 'h1' ? this.upper : this.lower).computeDensity(scaledTime);
  }

  cdf(time: number, side?: Hypothesis): number {
    const scaledTime = Math.min(time * this.strip.timeScale, Number.MAX_VALUE);
    if (!(scaledTime > 0)) return 0;
    if (side === undefined) return Math.min(this.lower.cdf(scaledTime) + this.upper.cdf(scaledTime), 1);
    return (side === 'h1' ? this.upper : this.lower).cdf(scaledTime);
  }

  atoms(): Atom[] {
    return [];
  }

  quantile(level: number, side?: Hypothesis): number {
    const { toLower, toUpper, drift, timeScale } = this.strip;
    return invertCdf((time) => this.cdf(time, side), level, computeMeanExitTime(toUpper, toLower, drift) / timeScale);
  }

  laplace(rate: number, side?: Hypothesis): number {
    const { toLower, toUpper, drift, timeScale } = this.strip;
    const lower = side === 'h1' ? 0 : computeExitLaplace(toLower, toUpper, -drift, rate / timeScale);
    const upper = side === 'h0' ? 0 : computeExitLaplace(toUpper, toLower, drift, rate / timeScale);
    return Math.min(lower + upper, 1);
  }
}
