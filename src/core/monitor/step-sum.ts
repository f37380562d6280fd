import { logit } from '../../numerics/special';
import type { Model, Step } from '../model/model';

/** Past this many shares in one step, those whose log odds round alike are pooled. That moves a mean by under 1e-4. */
const MAX_SHARES = 24;
const POOLS_PER_LOG_ODDS = 12;

/** Returns the time, at the planned share and intensity, that moves the log likelihood ratio as `step` does. */
export function getEffectiveLength(model: Model, step: Step): number {
  const { length, share, intensity } = step;
  if (intensity !== undefined) return length * (intensity / model.intensity) ** 2;
  if (share === undefined) return length;
  const { hypotheses, llr } = model;
  return model.getCumulant(hypotheses.h1, hypotheses.h0, step) / (llr.perUnit * llr.slope);
}

/** A step of another length, at the same mean share or intensity. */
export function resizeStep({ share, intensity }: Step, length: number): Step {
  return { length, share, intensity };
}

/** Joins steps into one. The order of its parts does not matter, since nothing stops within it. */
export class StepSum {
  length = 0;
  private only: Step | null = null;
  /** The length at the planned share and intensity. */
  private planned = 0;
  /** Equal sums are one step, so that they share the engine's tables. */
  private cachedStep: Step = { length: 0 };
  private squares = 0;
  private hasIntensity = false;
  /** By share or by pool: the length, and the sum of share times length. */
  private readonly shares = new Map<number, { length: number; weighted: number }>();

  constructor(private readonly model: Model) {}

  add(step: Step): void {
    // Most sums have one step, which is then not taken apart.
    if (this.only) this.include(this.only);
    this.only = this.length === 0 ? step : null;
    if (!this.only) this.include(step);
    this.length += step.length;
  }

  get step(): Step {
    const { only, length, shares } = this;
    if (only) return only;
    if (this.hasIntensity) {
      return { length, intensity: Math.sqrt((this.squares + this.planned * this.model.intensity ** 2) / length) };
    }
    if (shares.size === 0) return length === this.cachedStep.length ? this.cachedStep : (this.cachedStep = { length });
    const parts = [...shares.values()].map((part) => ({ length: part.length, share: part.weighted / part.length }));
    // The short ones first, while the distribution of their sum is still narrow.
    parts.sort((a, b) => a.length - b.length);
    const share = parts.reduce((sum, part) => sum + part.share * part.length, 0) / length;
    return parts.length === 1 ? parts[0] : { length, share, parts };
  }

  /** Gives the step, and starts again. */
  take(): Step {
    const { step } = this;
    this.length = this.planned = this.squares = 0;
    this.hasIntensity = false;
    this.only = null;
    if (this.shares.size > 0) this.shares.clear();
    return step;
  }

  private include({ length, share, intensity, parts }: Step): void {
    if (parts) for (const part of parts) this.addShare(part.share as number, part.length);
    else if (share !== undefined) this.addShare(share, length);
    else if (intensity === undefined) this.planned += length;
    else {
      this.squares += intensity ** 2 * length;
      this.hasIntensity = true;
    }
  }

  private addShare(share: number, length: number): void {
    const { shares } = this;
    // A pool's key is an integer, so it is never a share.
    const key = shares.size < MAX_SHARES || shares.has(share) ? share : Math.round(POOLS_PER_LOG_ODDS * logit(share));
    const part = shares.get(key);
    if (!part) return void shares.set(key, { length, weighted: share * length });
    part.length += length;
    part.weighted += share * length;
  }
}
