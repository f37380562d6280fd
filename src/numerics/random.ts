import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { JumpableRandomGenerator } from 'pure-rand/types/JumpableRandomGenerator';
import { binomialPmf } from './binomial';
import { poissonPmf } from './poisson-pmf';

/** The smallest mean for which the constants of transformed rejection are valid. */
const MIN_REJECTION_MEAN = 10;

/** A seeded generator of random variates, each exact up to rounding. */
export class Random {
  private readonly generator: JumpableRandomGenerator;
  private cachedNormal = NaN;

  /** Each finite (`seed`, `key`) pair selects a distinct sequence, and each `stream` a disjoint subsequence of it. */
  constructor(seed: number, key: number, stream = 0) {
    const bits = new DataView(new ArrayBuffer(16));
    // Adding 0 converts −0 to 0.
    bits.setFloat64(0, seed + 0);
    bits.setFloat64(8, key + 0);
    // Inverting the bits prevents an all-zero state; a jump diffuses every input bit over the state.
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => ~bits.getInt32(offset)));
    for (let jumps = 0; jumps <= stream; jumps++) this.generator.jump();
  }

  /** Returns a value in (0, 1]. */
  drawUniform(): number {
    return 1 - uniformFloat64(this.generator);
  }

  drawBernoulli(probability: number): boolean {
    return this.drawUniform() <= probability;
  }

  drawExponential(): number {
    return -Math.log(this.drawUniform());
  }

  /** Marsaglia's polar method, which generates two variates at a time. */
  drawNormal(): number {
    const cached = this.cachedNormal;
    if (!Number.isNaN(cached)) {
      this.cachedNormal = NaN;
      return cached;
    }
    for (;;) {
      const x = 2 * this.drawUniform() - 1;
      const y = 2 * this.drawUniform() - 1;
      const radiusSquared = x * x + y * y;
      if (radiusSquared >= 1 || radiusSquared === 0) continue;
      const scale = Math.sqrt((-2 * Math.log(radiusSquared)) / radiusSquared);
      this.cachedNormal = y * scale;
      return x * scale;
    }
  }

  /**
   * Returns the inverse Gaussian time at which Brownian motion with unit variance and `drift` ≥ 0 first reaches 1. It
   * is a root of a quadratic in a squared normal (Michael, Schucany and Haas), in a form that is valid for zero drift.
   */
  drawPassageTime(drift: number): number {
    const half = 0.5 * this.drawNormal() ** 2;
    const inverseRoot = drift + half + Math.sqrt(half * (2 * drift + half));
    return this.drawUniform() * (inverseRoot + drift) <= inverseRoot ? 1 / inverseRoot : inverseRoot / drift / drift;
  }

  /** Inversion for a small `mean`, else Hörmann's constant-time transformed rejection (PTRS), in his notation. */
  drawPoisson(mean: number): number {
    if (mean < MIN_REJECTION_MEAN) {
      let count = 0;
      let mass = Math.exp(-mean);
      for (let rest = this.drawUniform() - mass; rest > 0 && mass > 1e-17; rest -= mass) mass *= mean / ++count;
      return count;
    }
    const b = 0.931 + 2.53 * Math.sqrt(mean);
    const a = 0.02483 * b - 0.059;
    for (;;) {
      const u = this.drawUniform() - 0.5;
      const v = this.drawUniform();
      const us = 0.5 - Math.abs(u);
      const count = Math.floor(((2 * a) / us + b) * u + mean + 0.43);
      if (us >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count;
      const hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (us * us) + b);
      if (count >= 0 && v * hat <= poissonPmf(count, mean)) return count;
    }
  }

  /** `odds` is p/(1 − p). Inversion for a small mean, else Hörmann's transformed rejection (BTRS). */
  drawBinomial(trials: number, odds: number): number {
    if (odds > 1) return trials - this.drawBinomial(trials, 1 / odds);
    const p = odds / (1 + odds);
    if (trials === 1) return Number(this.drawBernoulli(p));
    const mean = trials * p;
    if (mean < MIN_REJECTION_MEAN) {
      let count = 0;
      let mass = Math.exp(-trials * Math.log1p(odds));
      for (let rest = this.drawUniform() - mass; rest > 0 && mass > 1e-17; rest -= mass)
        mass *= (odds * (trials - count)) / ++count;
      return Math.min(count, trials);
    }
    const sd = Math.sqrt(mean / (1 + odds));
    const b = 1.15 + 2.53 * sd;
    const a = 0.0248 * b + 0.01 * p - 0.0873;
    for (;;) {
      const u = this.drawUniform() - 0.5;
      const v = this.drawUniform();
      const us = 0.5 - Math.abs(u);
      const count = Math.floor(((2 * a) / us + b) * u + mean + 0.5);
      if (count < 0 || count > trials) continue;
      if (us >= 0.07 && v <= 0.92 - 4.2 / b) return count;
      const hat = ((2.83 + 5.1 / b) * sd) / (a / (us * us) + b);
      const modeMass = binomialPmf(Math.floor((trials + 1) * p), trials, odds);
      if (v * hat * modeMass <= binomialPmf(count, trials, odds)) return count;
    }
  }
}
