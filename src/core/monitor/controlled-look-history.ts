import { memoize } from '../../numerics/memoize';
import { bracketAndFindRoot } from '../../numerics/roots';
import type { Bounds } from '../model/bounds';
import { getLowerLimit, getUpperLimit } from '../plan/boundary';
import type { ControlPolicy, FalseAlarmCounter } from '../plan/control-policy';
import type { Looks } from '../plan/schedule';
import { evaluatePerformance, type PlannedTest } from './planned-test';
import type { BatchResult } from './run-result';
import { type MonitorStage, toLooks, withFinalLimits } from './stage-merger';

/** A look costs the root of the mean time over its length. These allow about 2,000 looks, and 200 for the estimates. */
const MAX_WORK = { limits: 6e4, estimates: 2e3 };
/** In log odds: a limit this far out is never reached. */
const MAX_LIMIT = 30;
const LIMIT_TOLERANCE = 1e-6;

/**
 * The limits of a test that varies its intensity, at the actual looks. Its intensities depend on X, so it cannot be
 * reoptimized. It keeps the design's limits, but raises the upper one where that would spend false alarm probability
 * sooner than the design does, and its last look spends the rest.
 */
export class ControlledLookHistory {
  readonly stages: MonitorStage[] = [];
  /** True once a look has not been the design's. */
  hasDeparted = false;
  private readonly countFalseAlarms: FalseAlarmCounter;
  private readonly getNullDistribution = memoize(() =>
    this.test.plan.getDistribution(this.test.plan.model.hypotheses.h0),
  );
  private work = 0;

  constructor(
    private readonly test: PlannedTest,
    private readonly controlPolicy: ControlPolicy,
    private readonly planned: Looks | null,
  ) {
    this.countFalseAlarms = controlPolicy.createFalseAlarmCounter();
  }

  get allowsEstimates(): boolean {
    return this.work <= MAX_WORK.estimates;
  }

  /** A second call for the same time takes the place of the first. */
  addLook(time: number, isPlanned: boolean, isLast: boolean): Bounds {
    const { stages, test } = this;
    if (stages.at(-1)?.time === time) stages.pop();
    const step = { length: time - (stages.at(-1)?.time ?? 0) };
    this.hasDeparted ||= !isPlanned;
    this.work += Math.sqrt(test.meanTime / step.length);
    const designLimits = this.getDesignLimits(time);
    const isExact = this.work <= MAX_WORK.limits;
    let limits = designLimits;
    if (this.hasDeparted && isExact) limits = this.constrainLimits(time, designLimits, isLast);
    else if (this.hasDeparted) limits = this.getConservativeLimits(designLimits, isLast);
    if (isExact) stages.push({ time, step, limits, isExact });
    return limits;
  }

  /** Call after the test has been extrapolated to its end. Returns null if the looks were too many to evaluate. */
  computePerformance(): Omit<BatchResult, 'length' | 'equalLengths'> | null {
    if (this.work > MAX_WORK.limits) return null;
    const { upper } = this.stages[this.stages.length - 1].limits;
    const closedStages = withFinalLimits(this.stages, { lower: upper, upper });
    const closedLimits = closedStages.map(({ limits }) => limits);
    const evaluator = this.controlPolicy.evaluateAtLooks(toLooks(closedStages), closedLimits);

    return { ...evaluatePerformance(evaluator, this.test.plan.model), approximate: true };
  }

  /** Those of the latest planned look. Before the first, Wald's bounds stand in. */
  private getDesignLimits(time: number): Bounds {
    const { planned } = this;
    const { plan, errorTargets } = this.test;
    const lookCount = planned?.countUpTo(time);
    if (lookCount === 0) return { lower: Math.log(errorTargets.miss), upper: -Math.log(errorTargets.falseAlarm) };
    const at = planned && lookCount ? planned.getTime(Math.min(lookCount, planned.count) - 1) : time;
    return { lower: getLowerLimit(plan.boundary, at), upper: getUpperLimit(plan.boundary, at) };
  }

  private constrainLimits(time: number, designLimits: Bounds, isLast: boolean): Bounds {
    const allowed =
      this.test.errorTargets.falseAlarm * (isLast ? 1 - 10 * LIMIT_TOLERANCE : this.getSpentFraction(time));
    const getSlack = (upper: number): number => allowed - this.countFalseAlarms(this.stages, time, upper);
    const min = isLast ? -MAX_LIMIT : designLimits.upper;
    const upper = bracketAndFindRoot(getSlack, designLimits.upper, 0.5, min, MAX_LIMIT, LIMIT_TOLERANCE);
    return { lower: isLast ? upper : designLimits.lower, upper };
  }

  /** Looks this frequent are nearly the design's. If ended early, only Ville's bound is known to meet the target. */
  private getConservativeLimits(designLimits: Bounds, isLast: boolean): Bounds {
    if (!isLast || designLimits.lower >= designLimits.upper) return designLimits;
    const upper = Math.max(designLimits.upper, -Math.log(this.test.errorTargets.falseAlarm));
    return { lower: upper, upper };
  }

  /** Returns the fraction of the design's false alarm probability spent by `time`, linear between its looks. */
  private getSpentFraction(time: number): number {
    const { planned } = this;
    const distribution = this.getNullDistribution();
    const getFraction = (until: number): number => distribution.cdf(until, 'h1') / distribution.cdf(Infinity, 'h1');
    if (!planned) return getFraction(time);
    const lookCount = planned.countUpTo(time);
    const [from, to] = [lookCount > 0 ? planned.getTime(lookCount - 1) : 0, planned.getTime(lookCount)];
    return getFraction(from) + ((getFraction(to) - getFraction(from)) * (time - from)) / (to - from);
  }
}
