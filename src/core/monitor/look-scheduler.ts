import type { Bounds } from '../model/bounds';
import type { Step } from '../model/model';
import { getLowerLimit, getUpperLimit } from '../plan/boundary';
import { buildLimitRow, type LimitRow } from '../plan/limit-table';
import { createLooks, type Looks, roundLookTime } from '../plan/schedule';
import { ControlledLookHistory } from './controlled-look-history';
import { LookHistory } from './look-history';
import type { PlannedTest } from './planned-test';
import { TIME_TOLERANCE } from './sequential-monitor';
import { getEffectiveLength, resizeStep, StepSum } from './step-sum';

const MAX_LISTED = 10_000;
/** So many looks are all drawn. Later ones are about so many by the mean time, and for each factor of e after it. */
const DRAWN = { first: 300, perMeanTime: 150 };
/** Of the engine's shortest stage: looks to come that are closer than this are taken to be this far apart. */
const MIN_FUTURE_SPACING = 1 / 100;
/** An open-ended test is extrapolated for at least this many mean times, for the time to go of a long run. */
const MEAN_TIMES_AHEAD = 12;
/** The weight of each step in the mean of the recent ones. Rows to come are expected within a factor of that mean. */
const RECENT = { weight: 0.35, allowance: 1.5 };
/** A step that is less informative than planned by more than this factor says nothing of those to come. */
const MIN_INFO_RATIO = 1e-3;

/**
 * Decides which rows end in a look, and the limits there. While the looks are the design's, so are the limits, and
 * `history` is null. A test that varies its intensity has a `controlledHistory` instead.
 */
export class LookScheduler {
  history: LookHistory | null = null;
  /** The limits of the latest look, on the grid. */
  limits: Bounds = { lower: NaN, upper: NaN };
  readonly controlledHistory: ControlledLookHistory | null;
  /** The looks that the rows have reached. */
  readonly listed: LimitRow[] = [];
  readonly drawn: LimitRow[] = [];
  private readonly planned: Looks | null;
  private readonly deadline: number;
  private readonly sinceLook: StepSum;
  private lookedAt = 0;
  private nextPlanned: number;
  private latestStep: Step = { length: 1 };
  private recentStep = 0;
  private isOver = false;

  constructor(
    private readonly test: PlannedTest,
    private readonly everyRow: boolean,
  ) {
    const { schedule, model, controlPolicy } = test.plan;
    this.planned = schedule.kind === 'continuous' ? null : createLooks(schedule);
    this.deadline = schedule.deadline ?? Infinity;
    this.controlledHistory = controlPolicy ? new ControlledLookHistory(test, controlPolicy, this.planned) : null;
    this.sinceLook = new StepSum(model);
    this.nextPlanned = this.getNextPlannedTime(0);
  }

  /** Adds a row that ends at `time`, and returns whether that is a look. */
  addRow(time: number, row: Step, meanRow: number): boolean {
    if (this.isOver) return false;
    this.sinceLook.add(row);
    if (time < this.nextPlanned && !this.everyRow) return false;
    this.addLook(time, meanRow);
    this.recordLook(time, true);
    return true;
  }

  /** After the verdict: takes no more rows once they can change nothing that is reported. */
  stopIfComplete(): void {
    this.isOver ||= this.listed.length === MAX_LISTED && (this.history?.isNegligible ?? false);
  }

  /** Makes the end of the rows the last look. False where the test was over, or had not begun. */
  end(time: number): boolean {
    if (this.isOver || time === 0) return false;
    this.isOver = true;
    if (this.controlledHistory) this.limits = this.controlledHistory.addLook(time, false, true);
    else {
      const history = (this.history ??= this.createPlannedHistory(this.lookedAt));
      this.limits = time > this.lookedAt ? history.addFinalLook(time, this.sinceLook.take()) : history.endAtLatest();
    }
    for (const rows of [this.listed, this.drawn]) if (rows.at(-1)?.time === roundLookTime(time)) rows.pop();
    this.recordLook(time, true);
    return true;
  }

  /** Continues past `from` by the planned looks, or else by rows of length `row`. False while on the design's looks. */
  extrapolateLooks(from: number, row: number): boolean {
    const { history, test } = this;
    if (!history && !this.controlledHistory?.hasDeparted) return false;
    const { model } = test.plan;
    const infoRatio = getEffectiveLength(model, this.latestStep) / this.latestStep.length;
    const template = infoRatio > MIN_INFO_RATIO ? this.latestStep : { length: 1 };
    const until = from + MEAN_TIMES_AHEAD * test.meanTime;
    let step = template;
    for (let time = from; !this.isOver;) {
      if (this.deadline === Infinity && time > until && (history?.isNegligible ?? true)) break;
      const minSpacing = MIN_FUTURE_SPACING * (history?.resolution ?? test.meanTime / 4);
      const next = this.planned
        ? this.getNextPlannedTime(time + minSpacing)
        : this.snapToDeadline(time + Math.max(row, minSpacing));
      if (step === template || Math.abs(next - time - step.length) > 1e-9 * step.length)
        step = resizeStep(template, next - time);
      this.sinceLook.add(step);
      this.addLook((time = next), row);
      this.recordLook(time, false);
    }
    return true;
  }

  /** The design's own looks up to a time. */
  createPlannedHistory(until: number): LookHistory {
    const history = new LookHistory(this.test, this.everyRow ? null : this.planned);
    return until > 0 ? history.addPlannedLooks(until) : history;
  }

  private addLook(time: number, meanRow: number): void {
    const { test } = this;
    const step = (this.latestStep = this.sinceLook.take());
    this.recentStep += (this.recentStep === 0 ? 1 : RECENT.weight) * (step.length - this.recentStep);
    const isPlanned = this.history === null && time === this.nextPlanned && this.isAsPlanned(step) && test.meetsTargets;
    this.isOver = time >= this.deadline;
    if (this.controlledHistory) this.limits = this.controlledHistory.addLook(time, isPlanned, this.isOver);
    else if (!isPlanned) {
      const history = (this.history ??= this.createPlannedHistory(this.lookedAt));
      // Expecting looks too seldom would cost errors, and too often only a little time.
      const nextRow = Math.min(meanRow, RECENT.allowance * this.recentStep);
      this.limits = this.isOver ? history.addFinalLook(time, step) : history.addLook(time, step, nextRow);
      this.isOver = history.isOver;
    }
    this.lookedAt = time;
    if (time >= this.nextPlanned) this.nextPlanned = this.getNextPlannedTime(time);
  }

  private isAsPlanned(step: Step): boolean {
    const { model } = this.test.plan;
    const hasPlannedLength = (part: Step): boolean =>
      Math.abs(getEffectiveLength(model, part) / part.length - 1) <= TIME_TOLERANCE;
    return step.parts?.every(hasPlannedLength) ?? hasPlannedLength(step);
  }

  /** With no planned looks, 0: every row is past it. */
  private getNextPlannedTime(time: number): number {
    const { planned } = this;
    return planned ? this.snapToDeadline(planned.getTime(Math.min(planned.countUpTo(time), planned.count - 1))) : 0;
  }

  private snapToDeadline(time: number): number {
    return Math.abs(time - this.deadline) <= TIME_TOLERANCE * time ? this.deadline : time;
  }

  private recordLook(time: number, isReached: boolean): void {
    const { listed, drawn, history, limits } = this;
    const { plan, meanTime } = this.test;
    const lists = isReached && listed.length < MAX_LISTED;
    const drawSpacing = Math.max(time, meanTime) / DRAWN.perMeanTime;
    const draws = drawn.length < DRAWN.first || this.isOver || time >= drawn[drawn.length - 1].time + drawSpacing;
    if (!lists && !draws) return;
    const [lower, upper] =
      history || this.controlledHistory
        ? [plan.model.fromGrid(limits.lower, time), plan.model.fromGrid(limits.upper, time)]
        : [getLowerLimit(plan.boundary, time), getUpperLimit(plan.boundary, time)];
    const row = buildLimitRow(plan, roundLookTime(time), lower, upper);
    if (lists) listed.push(row);
    if (draws) drawn.push(row);
  }
}
