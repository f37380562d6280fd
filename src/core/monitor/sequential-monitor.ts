import type { ObservedStep } from '../inference/estimates';
import type { Bounds } from '../model/bounds';
import type { Hypothesis, LlrCoefficients } from '../model/model';
import { getBreakEvenLogOdds } from '../optimize/zero-one-loss';
import { getLowerLimit, getUpperLimit } from '../plan/boundary';
import { getSideHypotheses } from '../plan/limit-table';
import { createLooks, type Looks } from '../plan/schedule';
import type { BoundarySide } from './error-spending-state';
import { type ObservedPath, PathRecorder } from './path-recorder';
import type { PlannedTest } from './planned-test';
import type { TestProjection } from './projection';
import type { MonitorStage } from './stage-merger';
import { StepBuffer } from './step-buffer';

/** Relative tolerance within which times are equal: data give them as decimals, whose sums round. */
export const TIME_TOLERANCE = 1e-9;

/** The state of a test on the data so far. One subclass advances it by events, and one by batches. */
export abstract class SequentialMonitor {
  time = 0;
  /** X: the count, or the signal as it would be at the design's intensity. */
  x = 0;
  /** Null while the test continues. */
  verdict: Hypothesis | null = null;
  /** False where time passed after the last row that was used. */
  endsAtRow = true;
  /** True where the verdict came because the data were final. */
  endedEarly = false;
  /** True where rows were taken at another intensity than the design's. */
  offDesign = false;
  /** What was observed, for the test of dispersion. */
  readonly cells: StepBuffer;
  protected readonly llr: LlrCoefficients;
  protected readonly looks: Looks | null;
  /** Infinity where there is none. */
  protected readonly deadline: number;
  protected readonly recorder: PathRecorder;

  constructor(readonly test: PlannedTest) {
    const { model, schedule } = test.plan;
    this.llr = model.llr;
    this.looks = schedule.kind === 'continuous' ? null : createLooks(schedule);
    this.deadline = schedule.deadline ?? Infinity;
    this.cells = new StepBuffer();
    this.recorder = new PathRecorder(this.llr.slope);
  }

  /** No more data will come: if the test has not ended, it does so now. */
  abstract finish(): void;

  /** Returns the properties of the test as run. It extrapolates the remaining looks, so no data may follow. */
  abstract projectTest(): TestProjection;

  /** After a verdict: the stages up to it, if known. The last limits hold the outcomes at least as low and as high. */
  abstract getStages(): MonitorStage[] | null;

  abstract getUsedSteps(): ObservedStep[];

  /** Null without a control policy. */
  get nextIntensity(): number | null {
    return null;
  }

  /** The X at which the log likelihood ratio is 0. */
  protected get neutralX(): number {
    return this.llr.slope * this.time;
  }

  /** Of H1, given the data so far. */
  get logOdds(): number {
    return this.test.priorLogOdds + this.llr.perUnit * (this.x - this.neutralX);
  }

  get path(): ObservedPath {
    return this.recorder.getPath(this.time, this.x);
  }

  /** Stops the test if X has reached a limit, or time the deadline. */
  protected checkBoundary(): void {
    const { boundary } = this.test.plan;
    if (this.x >= getUpperLimit(boundary, this.time)) this.stop('upper');
    else if (this.x <= getLowerLimit(boundary, this.time)) this.stop('lower');
    else if (this.time >= this.deadline) this.decideByOdds();
  }

  /** Stops the test if X has reached limits on the grid. */
  protected checkLimits({ lower, upper }: Bounds): void {
    const z = this.test.plan.model.toGrid(this.x, this.time);
    if (z >= upper) this.stop('upper');
    else if (z <= lower) this.stop('lower');
  }

  protected stop(side: BoundarySide): void {
    this.verdict = getSideHypotheses(this.test.plan)[side];
  }

  /** At the deadline: takes the decision with the smaller expected loss. */
  protected decideByOdds(): void {
    this.verdict = this.logOdds >= getBreakEvenLogOdds(this.test.costs) ? 'h1' : 'h0';
  }

  /** Returns the look time or deadline that `time` is within rounding of, or else `time`. */
  protected snapTime(time: number): number {
    if (Math.abs(time - this.deadline) <= TIME_TOLERANCE * time) return this.deadline;
    if (this.looks === null) return time;
    const tolerance = TIME_TOLERANCE * Math.min(time, 1e3 * this.looks.getTime(0));
    const look = this.looks.getTime(this.looks.countUpTo(time + tolerance) - 1);
    return Math.abs(time - look) <= tolerance ? look : time;
  }
}
