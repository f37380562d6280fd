import { clamp } from '../../numerics/special';
import type { Bounds } from '../model/bounds';
import { type Model, orientModel, type Step } from '../model/model';
import type { Looks } from '../plan/schedule';
import { ErrorSpendingState } from './error-spending-state';
import { generatePlannedLooks } from './planned-looks';
import type { PlannedTest } from './planned-test';
import { createSpendingSetup, type SpendingSetup } from './spending-setup';
import { type MonitorStage, type ObservedLook, StageMerger } from './stage-merger';
import { getEffectiveLength, resizeStep } from './step-sum';

/** Continuation probability, relative to the smaller error target, below which it is negligible. */
const NEGLIGIBLE_CONTINUATION = 1e-8;
/** The next review is due after this fraction of a stage, so that every look is covered by one. */
const REVIEW_FRACTION = 0.9;
/** Nodes built for one step are reused for a step of at least this fraction of its length. */
const MIN_STEP_RATIO = 0.8;

/** The looks that a test has made, and the limits at each. None of it depends on X. */
export class LookHistory {
  /** With H1 above. */
  readonly model: Model;
  private readonly stages: StageMerger;
  /** It joins the stages only with the next, since it may yet turn out to be the last. */
  private latest: { look: ObservedLook; limits: Bounds } | null = null;
  private setup: SpendingSetup | null = null;
  private state: ErrorSpendingState | null = null;
  /** The state after the last stage, prepared for an estimate of the next step. */
  private nextState: ErrorSpendingState | null = null;
  private reviewAt = 0;
  /** The highest lower limit and the lowest upper one, until the next stage. */
  private reviewedLimits: Bounds = { lower: Infinity, upper: -Infinity };

  /** `planned` is null where every row is a look. */
  constructor(
    private readonly test: PlannedTest,
    private readonly planned: Looks | null,
  ) {
    this.model = orientModel(test.plan.model);
    this.stages = new StageMerger(this.model, test.meanTime, test.plan.schedule.deadline ?? Infinity);
  }

  get time(): number {
    return this.latest?.look.time ?? 0;
  }

  /** True once every X has stopped. */
  get isOver(): boolean {
    return this.latest !== null && this.latest.limits.lower + this.model.grid.spacing >= this.latest.limits.upper;
  }

  /** The length of the shortest look that the engine evaluates as its own stage. */
  get resolution(): number {
    return this.stages.getBaseLength(this.time);
  }

  /** The stages so far. The last is the latest look alone. */
  get allStages(): MonitorStage[] {
    if (!this.latest) return [];
    const { look, limits } = this.latest;
    const step = this.stages.ensureMinStep(look.step, look.effectiveTime);
    return [...this.stages.all, { time: look.time, step, limits, isExact: step === look.step }];
  }

  /** Adds the design's own looks up to time `until`. */
  addPlannedLooks(until: number): this {
    for (const { time, step, limits } of generatePlannedLooks(this.test.plan, until)) {
      this.latest = { look: this.beginLook(time, step), limits };
    }
    return this;
  }

  /** Adds an off-schedule look, and returns its limits on the grid. */
  addLook(time: number, step: Step, meanRow: number): Bounds {
    const { stages, model } = this;
    const look = this.beginLook(time, step);
    const isSeparateStage = stages.isSeparateStage(look);
    if (isSeparateStage) this.review(look, meanRow);
    else if (look.effectiveTime >= this.reviewAt && (model.isDiscrete || !stages.isOpen))
      this.reviewAhead(look, meanRow);
    if (isSeparateStage) this.reviewAt = 0;
    const { strategy } = this.getSetup();
    const limits = strategy.getLimits(look);
    this.latest = { look, limits: isSeparateStage ? limits : this.applyReviewedLimits(look, limits, meanRow) };
    if (isSeparateStage || !this.isOver) return this.latest.limits;
    // Ending the test spends too much error to rely on the review of another step.
    this.review({ ...look, step: stages.ensureMinStep(step, look.effectiveTime) }, meanRow);
    return (this.latest.limits = strategy.getLimits(look));
  }

  addFinalLook(time: number, step: Step): Bounds {
    this.latest = { look: this.beginLook(time, step), limits: { lower: -Infinity, upper: Infinity } };
    return this.endAtLatest();
  }

  /** Makes the latest look the last. An X that stopped at it keeps its verdict. */
  endAtLatest(): Bounds {
    const { look, limits: before } = this.latest as { look: ObservedLook; limits: Bounds };
    const { spacing } = this.model.grid;
    const { upper } = this.getState(this.stages.ensureMinStep(look.step, look.effectiveTime)).computeFinalLimits();
    const cutoff = clamp(upper, before.lower + spacing, before.upper);
    this.latest = { look, limits: { lower: cutoff - spacing, upper: cutoff } };
    return this.latest.limits;
  }

  /** True once the continuation probability is too small to change any result. */
  get isNegligible(): boolean {
    return this.nextState !== null && this.nextState.relativeContinuation < NEGLIGIBLE_CONTINUATION;
  }

  /** Returns the error spending state after every look so far. */
  getFinalState(): ErrorSpendingState {
    if (this.nextState && this.isNegligible) return this.nextState;
    const last = this.allStages.at(-1) as MonitorStage;
    const state = this.getState(last.step).clone();
    state.advance(last, last.step);
    return state;
  }

  private beginLook(time: number, step: Step): ObservedLook {
    const { latest } = this;
    if (latest) this.stages.add(latest.look, latest.limits);
    const length = getEffectiveLength(this.model, step);
    // Rows as planned keep the time as it was typed, free of the rounding of sums.
    const isAsPlanned = length === step.length && latest?.look.effectiveTime === latest?.look.time;
    const effectiveTime = isAsPlanned ? time : (latest?.look.effectiveTime ?? 0) + length;
    return { time, effectiveTime, effectiveLength: length, step };
  }

  /** Short looks take their limits from a review of the stage that they will make up. */
  private reviewAhead(look: ObservedLook, meanRow: number): void {
    const { model } = this;
    const length = this.stages.getStageLength(look);
    this.reviewAt = look.effectiveTime - look.effectiveLength + REVIEW_FRACTION * length;
    const infoRatio = look.effectiveLength / look.step.length;
    if (!(infoRatio > 0)) return;
    const step = resizeStep(look.step, model.hasContinuousTime ? length / infoRatio : Math.ceil(length / infoRatio));
    const effectiveLength = getEffectiveLength(model, step);
    const effectiveTime = look.effectiveTime + effectiveLength - look.effectiveLength;
    const stageEnd = { time: look.time + step.length - look.step.length, effectiveTime, effectiveLength, step };
    this.review(stageEnd, meanRow);
    this.reviewedLimits = { lower: Infinity, upper: this.getSetup().strategy.getLimits(stageEnd).upper };
  }

  /**
   * With a deadline, the error spent by a count's short looks must be known in advance, as it sets the last limits.
   * So the upper limit stays as reviewed, and the lower one is reviewed where it rises, which is where it spends.
   */
  private applyReviewedLimits(look: ObservedLook, limits: Bounds, meanRow: number): Bounds {
    const { reviewedLimits, latest } = this;
    if (!this.stages.followsChanges || this.test.plan.schedule.deadline === null) return limits;
    let lower = Math.min(limits.lower, reviewedLimits.lower);
    if (lower > (latest?.limits.lower ?? -1) && lower >= 0) {
      this.review(look, meanRow);
      const reviewed = this.getSetup().strategy.getLimits(look).lower;
      if (reviewed < lower) lower = reviewedLimits.lower = reviewed;
    }
    return { lower: Math.min(lower, limits.upper - 1), upper: Math.max(limits.upper, reviewedLimits.upper) };
  }

  private review(look: ObservedLook, meanRow: number): void {
    if (this.isNegligible) return;
    this.getSetup().strategy.review(this.getState(look.step), look, meanRow);
  }

  /** Returns the error spending state after all the stages, prepared for `step`. */
  private getState(step: Step): ErrorSpendingState {
    const { constraints } = this.getSetup();
    this.stages.close();
    const { closed } = this.stages;
    if (closed.length === 0) return (this.nextState = new ErrorSpendingState(constraints, step));
    const { nextState } = this;
    const getLength = (step: Step): number => getEffectiveLength(this.model, step);
    const canReuseNext =
      nextState &&
      nextState.stageCount < closed.length &&
      getLength(closed[nextState.stageCount].step) >= MIN_STEP_RATIO * getLength(nextState.step);
    const state = canReuseNext ? nextState : (this.state ?? new ErrorSpendingState(constraints, closed[0].step));
    while (state.stageCount < closed.length - 1)
      state.advance(closed[state.stageCount], closed[state.stageCount + 1].step);
    this.state = state;
    this.nextState = state.clone();
    this.nextState.advance(closed[state.stageCount], step);
    return this.nextState;
  }

  /** Created lazily: a history that only follows the design needs none. */
  private getSetup(): SpendingSetup {
    return (this.setup ??= createSpendingSetup(this.test, this.model, this.planned));
  }
}
