import { findPartitionPoint } from '../../numerics/binary-search';
import { MEAN_OVERSHOOT_SDS } from '../evaluate/looks/linear-plan';
import type { Bounds } from '../model/bounds';
import { getMidpointTheta, type Model, type Step } from '../model/model';
import type { Looks } from '../plan/schedule';
import { getEffectiveLength, StepSum } from './step-sum';

/** Short looks are joined into about this many stages by the mean time, and as many for each factor of e after it. */
const STAGES_PER_MEAN_TIME = 400;
/** At least so many stages are left before the deadline, until they are this share of that length. */
const NEAR_DEADLINE = { stages: 40, minFraction: 0.1 };
/** Of that length: the least that the engine takes as a step of a signal, whose nodes grow as a step shrinks. */
const MIN_STEP_FRACTION = 0.01;
/** So many looks between those two lengths are still stages of their own, as uneven rows bring a few. */
const MAX_SHORT_STAGES = 40;
/** So many stages of a count may end wherever a limit changes, which loses nothing. */
const MAX_EXACT_STAGES = 8000;

/** A look that happened. */
export interface ObservedLook {
  time: number;
  /** The time that it would have taken at the planned share and intensity, and the same of its step. */
  effectiveTime: number;
  effectiveLength: number;
  step: Step;
}

/** One look, or several joined, as the engine takes them. The limits are on the grid. */
export interface MonitorStage {
  time: number;
  step: Step;
  limits: Bounds;
  /** False where its errors are only close to those of the looks that it stands for. */
  isExact: boolean;
}

export function toLooks(stages: readonly Pick<MonitorStage, 'time' | 'step'>[]): Looks {
  return {
    count: stages.length,
    getTime: (look) => stages[look].time,
    getStep: (look) => stages[look].step,
    countUpTo: (time) => findPartitionPoint(stages, (stage) => stage.time <= time),
  };
}

/** The same stages, with other limits at the last. */
export function withFinalLimits(stages: readonly MonitorStage[], limits: Bounds): MonitorStage[] {
  return stages.with(-1, { ...stages[stages.length - 1], limits });
}

/**
 * Returns how far inward, on the grid, a limit must move to stop as often at looks `length` apart as in continuous
 * time. A count that seldom moves in a step is late by half a step.
 */
export function estimateOvershoot(model: Model, length: number): number {
  const spread = Math.sqrt(model.getVarianceRate(getMidpointTheta(model)) * length);
  if (!model.isDiscrete) return MEAN_OVERSHOOT_SDS * model.toGrid(spread, 0);
  return Math.min(spread ** 2 / 2, MEAN_OVERSHOOT_SDS * spread + Math.expm1(-3.5 * spread) / 6);
}

/**
 * Joins looks that are too short to follow one by one, so that the engine's work grows only with the logarithm of the
 * time. A count never falls, so looks between which its limits do not change are one step exactly. Other looks are
 * joined with their limits drawn in by the overshoot.
 */
export class StageMerger {
  readonly closed: MonitorStage[] = [];
  private readonly steps: StepSum;
  private latest: { look: ObservedLook; limits: Bounds } | null = null;
  private looks = 0;
  private length = 0;
  private isExact = true;
  private lowerBefore = -1;
  private shortStages = 0;
  /** The part of the overshoot that rounding to integers has so far left out. */
  private remainder = 0;

  constructor(
    private readonly model: Model,
    private readonly meanTime: number,
    private readonly deadline: number,
  ) {
    this.steps = new StepSum(model);
  }

  /** True while a stage ends wherever a limit changes. */
  get followsChanges(): boolean {
    return this.model.isDiscrete && this.closed.length < MAX_EXACT_STAGES;
  }

  get isOpen(): boolean {
    return this.latest !== null;
  }

  /** The effective length of a full stage. Limits move fast near the deadline, so stages shorten there. */
  getStageLength({ time, effectiveTime }: ObservedLook): number {
    const usual = this.getBaseLength(effectiveTime);
    const remaining = ((this.deadline - time) * effectiveTime) / time;
    if (!(remaining < NEAR_DEADLINE.stages * usual)) return usual;
    return Math.max(remaining / NEAR_DEADLINE.stages, NEAR_DEADLINE.minFraction * usual);
  }

  /** The same, away from any deadline. */
  getBaseLength(effectiveTime: number): number {
    return Math.max(this.meanTime, effectiveTime) / STAGES_PER_MEAN_TIME;
  }

  isSeparateStage(look: ObservedLook): boolean {
    const isSpared = this.shortStages < MAX_SHORT_STAGES;
    if (isSpared) return look.effectiveLength >= MIN_STEP_FRACTION * this.getBaseLength(look.effectiveTime);
    return look.effectiveLength >= this.getStageLength(look);
  }

  add(look: ObservedLook, limits: Bounds): void {
    const [isSeparateStage, full] = [this.isSeparateStage(look), this.getStageLength(look)];
    const before = this.latest?.limits;
    const changes = before && (limits.upper !== before.upper || before.lower > this.lowerBefore);
    if (isSeparateStage || (changes && this.followsChanges)) this.close();
    else if (before && (changes || !this.model.isDiscrete)) this.isExact = false;
    this.steps.add(look.step);
    this.latest = { look, limits };
    this.looks++;
    this.length += look.effectiveLength;
    if (isSeparateStage && this.length < full) this.shortStages++;
    if (isSeparateStage || this.length >= full) this.close();
  }

  /** Ends the stage that is open. */
  close(): void {
    if (!this.latest) return;
    const stage = this.buildOpenStage();
    this.closed.push(stage);
    this.remainder = this.model.isDiscrete ? this.getInwardShift() - Math.round(this.getInwardShift()) : 0;
    this.lowerBefore = this.latest.limits.lower;
    this.steps.take();
    this.latest = null;
    this.looks = this.length = 0;
    this.isExact = true;
  }

  /** All so far, the open one too. It stays open. */
  get all(): MonitorStage[] {
    return this.latest ? [...this.closed, this.buildOpenStage()] : [...this.closed];
  }

  /** A step of a signal that is too short for the engine is given a little more noise. */
  ensureMinStep(step: Step, effectiveTime: number): Step {
    const { model } = this;
    const minLength =
      MIN_STEP_FRACTION * Math.min(this.getBaseLength(effectiveTime), Math.max(effectiveTime, 1e-100 * this.meanTime));
    if (model.isDiscrete || getEffectiveLength(model, step) >= minLength) return step;
    return { length: step.length, intensity: model.intensity * Math.sqrt(minLength / step.length) };
  }

  private buildOpenStage(): MonitorStage {
    const { look, limits } = this.latest as { look: ObservedLook; limits: Bounds };
    const { model, steps } = this;
    const inwards = model.isDiscrete ? Math.round(this.getInwardShift()) : this.getInwardShift();
    const upper = limits.upper - inwards;
    const joined = steps.step;
    const step = this.ensureMinStep(joined, look.effectiveTime);
    const lower = Math.min(limits.lower + inwards, upper - model.grid.spacing);
    return { time: look.time, step, limits: { lower, upper }, isExact: this.isExact && step === joined };
  }

  private getInwardShift(): number {
    const { model, length, looks } = this;
    if (this.isExact) return 0;
    return estimateOvershoot(model, length) - estimateOvershoot(model, length / looks) + this.remainder;
  }
}
