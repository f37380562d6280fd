import { CompensatedSum } from '../../numerics/compensated-sum';
import { UnsolvableProblemError } from '../errors';
import type { ObservedStep } from '../inference/estimates';
import type { Step } from '../model/model';
import { LookScheduler } from './look-scheduler';
import type { Batch, BatchObserver } from './observations';
import type { PlannedTest } from './planned-test';
import { computePlannedPerformance, computeRunPerformance, type TestProjection } from './projection';
import { computeTimeToGoFromStages, computeTimeToGoOnPlan } from './remaining-time';
import { SequentialMonitor, TIME_TOLERANCE } from './sequential-monitor';
import { type MonitorStage, withFinalLimits } from './stage-merger';
import { getEffectiveLength } from './step-sum';

/** Relative tolerance on a row's u: the displayed digits for a constant u, and looser under a control policy. */
const INTENSITY_TOLERANCE = { constant: 1e-3, controlled: 0.05 };
/** Relative to the planned u. If one verdict is deferred, the engine tracks the log likelihood ratio without bound. */
const MAX_INTENSITY_RATIO = 10;
/** The distribution of a row's count is a table of about 20 entries per standard deviation. */
const MAX_ROW_VARIANCE = 1e10;

/** Monitors counts or a signal that arrive in rows. */
export class BatchMonitor extends SequentialMonitor implements BatchObserver {
  private readonly scheduler: LookScheduler;
  private readonly clock = new CompensatedSum();
  private readonly total = new CompensatedSum();
  /** Effective time added by shares other than the planned one. */
  private extraEffectiveTime = 0;
  /** Equal rows reuse one step object, so that they share the engine's tables. */
  private cachedStep: Step = { length: 0 };
  private xAtLook = 0;
  private rowCount = 0;
  private dataEndTime = 0;
  private minLength = Infinity;
  private maxLength = 0;
  private stagesToVerdict: MonitorStage[] | null = null;

  /** With `everyRow`, each row is a look, wherever the planned ones lie. */
  constructor(test: PlannedTest, everyRow = false) {
    super(test);
    this.scheduler = new LookScheduler(test, everyRow);
  }

  override get nextIntensity(): number | null {
    return this.test.plan.controlPolicy?.getIntensity(this.time, this.looks ? this.xAtLook : this.x) ?? null;
  }

  /** Rows after the verdict still count as looks, so that the reported properties do not depend on the outcome. */
  onBatch(batch: Batch): boolean {
    const { length } = batch;
    const isUsed = this.verdict === null;
    if (length === 0) return isUsed;
    const { model, controlPolicy } = this.test.plan;
    const step = this.toStep(batch);
    const time = (this.dataEndTime = this.snapTime(this.clock.add(length)));
    this.rowCount++;
    this.minLength = Math.min(this.minLength, length);
    this.maxLength = Math.max(this.maxLength, length);
    const intensity = controlPolicy && Number.isNaN(batch.intensity) ? (this.nextIntensity as number) : batch.intensity;
    const effective = getEffectiveLength(model, controlPolicy ? { length, intensity } : step);
    const amount = this.normalizeAmount(batch, intensity);
    if (!Number.isFinite(time + amount + this.x) || (model.isDiscrete && this.llr.slope * length > MAX_ROW_VARIANCE)) {
      const message = `Row ${batch.row} makes the totals too large to compute with.`;
      throw new UnsolvableProblemError('data-number', message, 'data.file');
    }
    if (model.isDiscrete) this.cells.add(length, amount, step.share);
    else if (isUsed || !controlPolicy)
      this.cells.add(effective, amount - this.llr.slope * (length - effective), undefined);

    const isLook = this.scheduler.addRow(time, step, time / this.rowCount);
    if (!isUsed) {
      this.scheduler.stopIfComplete();
      return false;
    }
    this.time = time;
    this.x = this.total.add(amount);
    if (model.isDiscrete) this.extraEffectiveTime += effective - length;
    this.recorder.add(time, this.x);
    if (isLook) this.checkLook();
    return true;
  }

  finish(): void {
    if (!this.scheduler.end(this.dataEndTime) || this.verdict !== null) return;
    this.checkLook();
    this.endedEarly = true;
  }

  projectTest(): TestProjection {
    const { scheduler, verdict, test } = this;
    const equalLengths = this.maxLength - this.minLength <= TIME_TOLERANCE * this.maxLength || this.rowCount === 0;
    const length = equalLengths ? this.maxLength : this.dataEndTime / this.rowCount;
    const looks = scheduler.listed;
    const limits = scheduler.extrapolateLooks(this.dataEndTime, length) ? scheduler.drawn : null;
    const { history, controlledHistory } = scheduler;
    if (controlledHistory) {
      const actual = limits && !this.offDesign ? controlledHistory.computePerformance() : null;
      return { looks, limits, batches: actual && { length, equalLengths, ...actual }, timeToGo: null };
    }
    const performance = history ? computeRunPerformance(history) : computePlannedPerformance(test);
    const batches = performance && { length, equalLengths, ...performance };
    if (verdict !== null) return { looks, limits, batches, timeToGo: null };
    const timeToGo = history ? computeTimeToGoFromStages(this, history.allStages) : computeTimeToGoOnPlan(this);
    return { looks, limits, batches, timeToGo };
  }

  getStages(): MonitorStage[] | null {
    if (this.scheduler.controlledHistory && !this.stagesToVerdict) return null;
    const z = this.test.plan.model.toGrid(this.x, this.time);
    const stages = this.stagesToVerdict ?? this.scheduler.createPlannedHistory(this.time).allStages;
    return withFinalLimits(stages, { lower: z, upper: z });
  }

  getUsedSteps(): ObservedStep[] {
    return this.cells.used;
  }

  protected override get neutralX(): number {
    return this.llr.slope * (this.time + this.extraEffectiveTime);
  }

  private checkLook(): void {
    const { history, controlledHistory, limits } = this.scheduler;
    this.xAtLook = this.x;
    if (history || controlledHistory) this.checkLimits(limits);
    else this.checkBoundary();
    if (this.verdict === null) return;
    const usesPolicy = controlledHistory?.allowsEstimates && !this.offDesign;
    this.stagesToVerdict = usesPolicy ? [...controlledHistory.stages] : (history?.allStages ?? null);
    this.cells.markVerdict();
  }

  private toStep({ row, length, intensity, share }: Batch): Step {
    const { model, controlPolicy } = this.test.plan;
    if (!Number.isNaN(share)) return { length, share };
    if (length !== this.cachedStep.length) this.cachedStep = { length };
    if (Number.isNaN(intensity)) return this.cachedStep;
    const planned = this.nextIntensity ?? model.intensity;
    if (Math.abs(intensity / planned - 1) <= INTENSITY_TOLERANCE[controlPolicy ? 'controlled' : 'constant'])
      return this.cachedStep;
    if (this.test.stopEarly !== 'both' && Math.abs(intensity / planned) > MAX_INTENSITY_RATIO) {
      const message = `Row ${row} has over ${MAX_INTENSITY_RATIO} times the design's intensity, which is too far off for a test with stop_early. Design the test for that intensity.`;
      throw new UnsolvableProblemError('data-number', message, 'data.intensity');
    }
    this.offDesign ||= this.verdict === null;
    return controlPolicy ? this.cachedStep : { length, intensity };
  }

  /**
   * For a signal, returns the increment with the same log likelihood ratio at the design's intensity u₀. At intensity u
   * that grows by perUnit·r·(dX − r·slope·dt), where r = u/u₀.
   */
  private normalizeAmount({ amount, length }: Batch, intensity: number): number {
    const { model, controlPolicy } = this.test.plan;
    if (controlPolicy) return controlPolicy.computeLlrIncrement(amount, length, intensity);
    if (Number.isNaN(intensity)) return amount;
    const ratio = intensity / model.intensity;
    return ratio * amount + (1 - ratio * ratio) * this.llr.slope * length;
  }
}
