import type { Model, Step } from '../model/model';
import type { Looks } from '../plan/schedule';
import { type ErrorSpendingState, OPPOSITE_SIDE, OUTWARD_SIGN } from './error-spending-state';
import type { ObservedLook } from './stage-merger';
import { getEffectiveLength, resizeStep, StepSum } from './step-sum';

/** A plan has at most about this many looks by the mean time, and as many each time that the time doubles. */
const LOOKS_PER_MEAN_TIME = 16;
/** Where looks are that frequent, it has at least this many. */
const MIN_LOOKS = 6;
/** The shortest step of a plan, as a fraction of the deadline. */
export const MIN_STEP_FRACTION = 1e-4;
/** Slack that a plan must have over a single final look, as a fraction of the unspent miss probability. */
const MIN_MISS_SLACK = 1e-3;
/** The deadline is extended by a fraction that grows geometrically, to about 1,000 times at the last try. */
const DEADLINE_EXTENSION = { first: 0.05, growth: 1.4, tries: 30 };

/** The looks of a plan, from the present one on. */
export interface FutureLooks {
  looks: ObservedLook[];
  /** After each: the spacing of the looks that are really expected, where the plan has fewer. Else Infinity. */
  spacings: number[];
  /** True where that is so from the start. */
  isCoarse: boolean;
}

/** The looks that a test with a deadline is likely still to make, at the share and intensity of the present one. */
export class LookForecast {
  /** `model` has H1 above. `planned` is null where every row is a look. */
  constructor(
    private readonly model: Model,
    readonly deadline: number,
    private readonly planned: Looks | null,
    private readonly meanTime: number,
  ) {}

  /**
   * Returns the deadline or, if no test can meet the miss target by then, the first later time by which one can; null
   * if there is none. That spends error as information accrues, and leaves the most for rows that may yet come.
   */
  findHorizon(state: ErrorSpendingState, look: ObservedLook): { time: number; minMiss: number } | null {
    const { deadline, model } = this;
    const { falseAlarmSide } = state.constraints;
    const missSide = OPPOSITE_SIDE[falseAlarmSide];
    const allowed = (1 - MIN_MISS_SLACK) * state.getUnspent(missSide);
    for (let tries = 0; tries < DEADLINE_EXTENSION.tries; tries++) {
      const extension = DEADLINE_EXTENSION.first * (DEADLINE_EXTENSION.growth ** tries - 1);
      const horizon = this.roundLength(deadline * (1 + extension));
      const sum = new StepSum(model);
      for (const step of [look.step, resizeStep(look.step, horizon - look.time)]) sum.add(step);
      const { step } = sum;
      const limits = state.computeFinalLimits(step, 0);
      const getErrors = (inwards: number): number[] =>
        [falseAlarmSide, missSide].map((side) =>
          state.getExitProbability(side, limits[side] - OUTWARD_SIGN[falseAlarmSide] * inwards, side, step),
        );
      // With discrete data, earlier looks can spend what the last one cannot.
      const [[falseAlarms, misses], [moreFalseAlarms, fewerMisses]] = [
        getErrors(0),
        getErrors(model.isDiscrete ? 1 : 0),
      ];
      const fraction = Math.min((state.getUnspent(falseAlarmSide) - falseAlarms) / (moreFalseAlarms - falseAlarms), 1);
      const minMiss = model.isDiscrete ? misses + (fraction || 0) * (fewerMisses - misses) : misses;
      if (minMiss <= allowed) return { time: horizon, minMiss };
    }
    return null;
  }

  predictLooks(first: ObservedLook, meanRow: number, horizon: number): FutureLooks {
    const { model, deadline, meanTime } = this;
    const [looks, spacings] = [[first], [] as number[]];
    const maxLength = (horizon - first.time) / MIN_LOOKS;
    const scale = Math.max(meanTime * (horizon / deadline), first.time);
    let step: Step = first.step;
    let isCoarse = false;
    for (let { time, effectiveTime } = first; time < horizon;) {
      const spacing = this.getSpacing(time, meanRow);
      const doublings = Math.max(Math.floor(Math.log2(time / scale)), 0);
      const minLength = Math.min((scale / LOOKS_PER_MEAN_TIME) * 2 ** doublings, maxLength);
      if (time === first.time) isCoarse = spacing < minLength / 2;
      const targetLength = this.roundLength(spacing < minLength / 2 ? minLength : spacing);
      const isLast = time + 1.1 * targetLength >= horizon;
      const minLastLength = model.isDiscrete ? 0 : MIN_STEP_FRACTION * deadline;
      const length = isLast ? Math.max(horizon - time, minLastLength) : targetLength;
      if (step === first.step || Math.abs(length - step.length) > 1e-9 * length) step = resizeStep(first.step, length);
      time = isLast ? Math.max(time + length, horizon) : time + length;
      effectiveTime += getEffectiveLength(model, step);
      looks.push({ time, effectiveTime, effectiveLength: getEffectiveLength(model, step), step });
      spacings.push(spacing < minLength / 2 ? spacing : Infinity);
    }
    return { looks, spacings, isCoarse };
  }

  /** True where a look that no plan foresees may well come between this time and the last. */
  mayLookAgain(time: number, meanRow: number): boolean {
    const { planned } = this;
    return this.deadline - time > meanRow / 2 && (!planned || planned.countUpTo(time) < planned.count - 1);
  }

  /** To the next planned look, but for one that the next row is likely to pass; or a row, where rows are the longer. */
  private getSpacing(time: number, meanRow: number): number {
    const { planned } = this;
    const next = planned?.countUpTo(time + meanRow / 2) ?? Infinity;
    if (!planned || next >= planned.count || planned.getStep(next).length < meanRow) return meanRow;
    return planned.getTime(next) - time;
  }

  /** Rounds to a positive integer if the model counts trials. */
  roundLength(time: number): number {
    return this.model.hasContinuousTime ? time : Math.max(Math.round(time), 1);
  }
}
