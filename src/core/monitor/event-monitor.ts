import type { ObservedStep } from '../inference/estimates';
import { type CountBoundary, getLowerCrossingTime, getUpperLimit, type LinearBoundary } from '../plan/boundary';
import { getSideHypotheses } from '../plan/limit-table';
import type { Looks } from '../plan/schedule';
import { LookHistory } from './look-history';
import type { EventObserver } from './observations';
import { computePlannedPerformance, computeRunPerformance, type TestProjection } from './projection';
import { computeTimeToGoOnPlan } from './remaining-time';
import { SequentialMonitor } from './sequential-monitor';
import { type MonitorStage, withFinalLimits } from './stage-merger';

/** Monitors a count whose event times are known: in continuous time, or at each look. */
export class EventMonitor extends SequentialMonitor implements EventObserver {
  private looksTaken = 0;
  private finalHistory: LookHistory | null = null;
  /** The cells that are full, each as long as an event takes on average, and the count at the end of the last. */
  private readonly filled = { cells: 0, count: 0 };

  onEvent(eventTime: number): boolean {
    const time = this.snapTime(eventTime);
    if (!this.advanceTo(time, false)) return false;
    this.fillCells(time);
    this.endsAtRow = true;
    this.recorder.add(time, ++this.x);
    if (this.looks === null) this.checkUpperLimit();
    return true;
  }

  onEnd(time: number | null): void {
    this.advanceTo(time === null ? this.time : this.snapTime(time), true);
  }

  finish(): void {
    if (this.verdict !== null || this.time === 0) return;
    const history = new LookHistory(this.test, this.looks).addPlannedLooks(this.time);
    const length = this.time - history.time;
    this.checkLimits(length > 0 ? history.addFinalLook(this.time, { length }) : history.endAtLatest());
    this.finalHistory = history;
    this.endedEarly = true;
  }

  projectTest(): TestProjection {
    const errors = this.finalHistory ? computeRunPerformance(this.finalHistory) : computePlannedPerformance(this.test);
    const batches = errors && { length: 0, equalLengths: true, ...errors };
    return { batches, looks: null, limits: null, timeToGo: this.verdict === null ? computeTimeToGoOnPlan(this) : null };
  }

  getStages(): MonitorStage[] {
    const { time, x } = this;
    const history = new LookHistory(this.test, this.looks).addPlannedLooks(time);
    if (history.time < time) history.addFinalLook(time, { length: time - history.time });
    // An event that stops the test occurs at a time of probability 0, so nothing ties with it.
    const atEvent = this.looks === null && !this.endedEarly && this.verdict === getSideHypotheses(this.test.plan).upper;
    return withFinalLimits(history.allStages, { lower: atEvent && time < this.deadline ? x - 1 : x, upper: x });
  }

  getUsedSteps(): ObservedStep[] {
    return [{ length: this.time, amount: this.x }];
  }

  /**
   * Advances to `time` with no event; returns false if the test has stopped. Events at a look or at the deadline count
   * toward it, so it waits for the last of them unless `isComplete` says that the data are complete up to `time`.
   */
  private advanceTo(time: number, isComplete: boolean): boolean {
    if (this.verdict !== null) return false;
    const before = this.time;
    if (this.looks === null) this.advanceContinuously(time, isComplete);
    else this.advanceByLooks(time, isComplete, this.looks);
    if (this.verdict === null) this.time = time;
    if (this.time > before) this.endsAtRow = false;
    return this.verdict === null;
  }

  private fillCells(time: number): void {
    const { filled } = this;
    const length = 1 / this.llr.slope;
    for (; (filled.cells + 1) * length < time; filled.cells++, filled.count = this.x) {
      this.cells.add(length, this.x - filled.count, undefined);
    }
  }

  private advanceContinuously(time: number, isComplete: boolean): void {
    const boundary = this.test.plan.boundary as LinearBoundary | CountBoundary;
    const stopTime = Math.min(getLowerCrossingTime(boundary, this.x), this.deadline);
    if (stopTime > time || (stopTime === time && time === this.deadline && !isComplete)) return;
    this.time = Math.max(stopTime, this.time);
    const isAtUpper = this.x >= getUpperLimit(this.test.plan.boundary, this.time);
    this.stop(isAtUpper && this.time === this.deadline ? 'upper' : 'lower');
  }

  private advanceByLooks(time: number, isComplete: boolean, looks: Looks): void {
    const { boundary } = this.test.plan;
    const isDue = (look: number): boolean => look < time || (look === time && isComplete);
    while (this.verdict === null) {
      const look = this.snapTime(looks.getTime(this.looksTaken));
      if (!isDue(look)) return;
      this.looksTaken++;
      this.time = look;
      this.checkBoundary();
      if (boundary.kind !== 'lines') continue;
      // Nothing can happen at the looks before the next event or the lower line, however many they are.
      const idleUntil = Math.min(time, getLowerCrossingTime(boundary, this.x));
      this.looksTaken = Math.max(this.looksTaken, looks.countUpTo(idleUntil) - 2);
    }
  }

  private checkUpperLimit(): void {
    if (this.x >= getUpperLimit(this.test.plan.boundary, this.time)) this.stop('upper');
  }
}
