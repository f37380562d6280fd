import { findPartitionPoint } from '../../numerics/binary-search';
import { bracketAndFindRoot } from '../../numerics/roots';
import type { Bounds } from '../model/bounds';
import { getIncrement, type Model } from '../model/model';
import { getGridLimits } from '../plan/boundary';
import type { StoppingPlan } from '../plan/stopping-plan';
import type { BoundaryStrategy } from './boundary-strategy';
import { BOUNDARY_SIDES, type ErrorSpendingState, OPPOSITE_SIDE, OUTWARD_SIGN } from './error-spending-state';
import { type LookForecast, MIN_STEP_FRACTION } from './look-forecast';
import { type RemainingObjective, reoptimizeLimits } from './reoptimize';
import { estimateOvershoot, type ObservedLook } from './stage-merger';
import { resizeStep } from './step-sum';

/** With fewer looks left than this, each look is reoptimized. */
const FEW_LOOKS = 8;
/** Otherwise a plan lasts until the time left, continuation probability or unspent errors fall to this fraction. */
const REOPTIMIZE_FRACTION = 0.6;
/** Or until the share or the intensity changes the information rate by this factor. */
const MAX_RATIO_CHANGE = 1.3;
/** A step with a smaller fraction of the planned information rate says nothing of later steps. */
const MIN_INFO_RATIO = 1e-4;
/** Below this continuation probability, relative to the smaller error target, the last plan is kept to the end. */
const MIN_CONTINUATION = 1e-4;
/** In standard deviations of a step: a limit this much further out stops next to nothing. */
const MAX_WIDENING = 6;
/**
 * Fractions of an error target that plans reserve. With discrete data a late final look may have less power, and a
 * coarse plan is not followed exactly. These cost about 1% in time, and met 19 targets in 20 (measured).
 */
const RESERVED_FRACTION = { discrete: 0.03, coarse: 0.015, unforeseen: 0.005 };
/** Caps on the reserve, as fractions of a plan's slack over a single final look. */
const SLACK_FRACTION = { anew: 0.4, atMost: 0.75, unforeseen: 0.2 };
/** In rows: plans for discrete data are tried with the final look this late. */
const LATENESS = [0, 0.05, 0.15, 0.3, 0.5, 0.75, 1];
/** A limit that is still to rise by so many counts has the steps with which to use up an error. */
const MIN_REMAINING_RISE = 1;

/** A look of a plan, with its limits relative to the line on which the log likelihood ratio is 0. */
interface LimitKnot extends Bounds {
  time: number;
  effectiveTime: number;
}

/**
 * A test with a deadline is solved again at each look: for the continuing paths, the unspent errors, and the predicted
 * looks, the last at the deadline itself. If looks come later, or there are more, the error targets can still be met.
 * With many looks to go, one plan serves for several.
 */
export class ReoptimizingStrategy implements BoundaryStrategy {
  private knots: LimitKnot[] = [];
  private lastSolve = { timeLeft: 0, relativeContinuation: 0, infoRatio: 1, unspentProduct: 0, isLengthened: false };
  /** True where the plan has far fewer looks than will happen. */
  private isCoarse = false;
  private reserved = 0;
  /** Outwards, where the plan would spend more than is left. */
  private readonly shift: Bounds = { lower: 0, upper: 0 };
  private readonly deadline: number;
  private readonly rise: number;

  /** `model` has H1 above. */
  constructor(
    private readonly model: Model,
    private readonly plan: StoppingPlan,
    private readonly forecast: LookForecast,
    private objective: RemainingObjective,
  ) {
    this.deadline = forecast.deadline;
    this.rise = model.isDiscrete ? model.llr.slope : 0;
  }

  getLimits(look: ObservedLook): Bounds {
    const { lower, upper } = this.getPlannedLimits(look);
    return { lower: lower - this.shift.lower, upper: upper + this.shift.upper };
  }

  review(state: ErrorSpendingState, look: ObservedLook, meanRow: number): void {
    const infoRatio = look.effectiveLength / look.step.length;
    const isSure = this.isDue(state, look, infoRatio) && this.reoptimize(state, look, meanRow, infoRatio);
    const limits = this.getPlannedLimits(look);
    // With discrete data a single final look wastes error, which looks that can stop on both sides would use.
    const canRecover =
      this.objective.stopEarly === 'both' &&
      (this.knots.at(-1)?.time ?? 0) > look.time &&
      this.rise * (this.deadline - look.time) > MIN_REMAINING_RISE;
    const needsNoWidening = isSure || canRecover || state.relativeContinuation < MIN_CONTINUATION;
    const by = needsNoWidening ? 0 : this.findWidening(state, look, limits);
    for (const side of BOUNDARY_SIDES) {
      this.shift[side] =
        Math.abs(state.constrainLimit(side, limits[side] + OUTWARD_SIGN[side] * by) - limits[side]) || 0;
    }
  }

  /** Returns the least widening with which a final look meets both targets, or does no worse than not stopping now. */
  private findWidening(state: ErrorSpendingState, look: ObservedLook, { lower, upper }: Bounds): number {
    const restLength = Math.max(this.deadline - look.time, MIN_STEP_FRACTION * this.deadline);
    const rest = resizeStep(look.step, this.forecast.roundLength(restLength));
    const missSide = OPPOSITE_SIDE[state.constraints.falseAlarmSide];
    const getSlack = (by: number): number => {
      const after = state.clone();
      after.advance({ ...look, limits: { lower: lower - by, upper: upper + by }, isExact: true }, rest);
      const { errorTargets } = after.constraints;
      const finalMiss = after.getExitProbability(missSide, after.computeFinalLimits(rest, 0)[missSide]);
      return errorTargets[missSide] - after.spent[missSide] - finalMiss;
    };
    if (getSlack(0) >= 0) return 0;
    const { sd } = getIncrement(this.model, this.model.hypotheses.h0, look.step);
    const maxWidening = this.model.isDiscrete ? Math.ceil(MAX_WIDENING * (sd + 1)) : MAX_WIDENING * sd;
    const shortfall = Math.min(getSlack(maxWidening), 0);
    if (shortfall < 0 && this.lastSolve.isLengthened) return 0;
    const [stride, tolerance] = this.model.isDiscrete ? ([1, 'integer'] as const) : [sd / 20, 1e-8 * sd];
    return bracketAndFindRoot((by) => getSlack(by) - shortfall, 0, stride, 0, maxWidening, tolerance);
  }

  private getPlannedLimits({ time, effectiveTime }: ObservedLook): Bounds {
    const { knots, model } = this;
    if (knots.length === 0) {
      return getGridLimits(model, this.plan.boundary, time);
    }
    const next = findPartitionPoint(knots, (knot) => knot.effectiveTime <= effectiveTime);
    const from = knots[Math.max(next - 1, 0)];
    const to = knots[Math.min(next, knots.length - 1)];
    const fraction = from === to ? 0 : (effectiveTime - from.effectiveTime) / (to.effectiveTime - from.effectiveTime);
    const lower = this.toGridLimit(interpolateLimit(from.lower, to.lower, fraction), effectiveTime);
    const upper = this.toGridLimit(interpolateLimit(from.upper, to.upper, fraction), effectiveTime);
    // Only the look that a plan was made for may end the test: at any other, ending may spend more than the plan did.
    const minGapCount = knots.length === 1 || time === knots[0].time ? 1 : 2;
    return { lower: Math.min(lower, upper - minGapCount * model.grid.spacing), upper };
  }

  /** Returns whether the new plan is known to meet both error targets at the looks that will come. */
  private reoptimize(state: ErrorSpendingState, look: ObservedLook, meanRow: number, infoRatio: number): boolean {
    const unspentProduct = state.getUnspent('lower') * state.getUnspent('upper');
    const [timeLeft, { relativeContinuation }] = [this.deadline - look.time, state];
    this.lastSolve = { timeLeft, relativeContinuation, infoRatio, unspentProduct, isLengthened: false };
    const missSide = OPPOSITE_SIDE[state.constraints.falseAlarmSide];
    const minMiss = state.getExitProbability(missSide, state.computeFinalLimits(look.step, 0)[missSide]);
    if (this.objective.stopEarly === 'both' && minMiss <= state.getUnspent(missSide)) {
      [this.knots, this.isCoarse] = [[this.createKnot(look, state.computeFinalLimits(), 0)], false];
      return true;
    }
    const horizon = this.forecast.findHorizon(state, look);
    this.lastSolve.isLengthened = horizon?.time !== this.deadline;
    if (horizon === null) return false;
    const { looks, spacings, isCoarse } = this.forecast.predictLooks(look, meanRow, horizon.time);
    this.isCoarse = isCoarse;
    const allowed = { lower: state.getUnspent('lower'), upper: state.getUnspent('upper') };
    allowed[missSide] -= this.reserveMiss(state, look, meanRow, allowed[missSide] - horizon.minMiss);
    if (this.isCoarse) allowed[state.constraints.falseAlarmSide] *= 1 - RESERVED_FRACTION.coarse;
    const { step } = looks[looks.length - 1];
    const lastSteps = LATENESS.map((late) => resizeStep(step, this.forecast.roundLength(step.length + late * meanRow)));
    const { limits, costs, isWithinBudget } = reoptimizeLimits(state, { looks, allowed, lastSteps }, this.objective);
    this.objective = { ...this.objective, costs };
    // The last limits are left out: they spend all that is left, and only a last look may.
    this.knots = looks.slice(0, -1).map((each, index) => {
      const next = looks[index + 1].effectiveLength;
      const plannedLength = Math.min(spacings[index] * infoRatio, next);
      const outwards = estimateOvershoot(this.model, next) - estimateOvershoot(this.model, plannedLength);
      return this.createKnot(each, limits[index], outwards);
    });
    return isWithinBudget && !this.isCoarse && !this.lastSolve.isLengthened;
  }

  /** Returns the part of the miss probability that a plan leaves unspent, out of `slack`. */
  private reserveMiss(state: ErrorSpendingState, { time }: ObservedLook, meanRow: number, slack: number): number {
    const { constraints } = state;
    const { model } = this;
    const missTarget = constraints.errorTargets[OPPOSITE_SIDE[constraints.falseAlarmSide]];
    if (model.isDiscrete || this.isCoarse) {
      const possible = Math.max(SLACK_FRACTION.anew * slack, Math.min(this.reserved, SLACK_FRACTION.atMost * slack));
      const fraction = RESERVED_FRACTION[model.isDiscrete ? 'discrete' : 'coarse'];
      return (this.reserved = Math.min(fraction * missTarget, possible));
    }
    // A look that was not foreseen, with nothing to spend, could stop no run.
    if (!this.forecast.mayLookAgain(time, meanRow)) return 0;
    return Math.min(RESERVED_FRACTION.unforeseen * missTarget, SLACK_FRACTION.unforeseen * slack);
  }

  private isDue(state: ErrorSpendingState, { time }: ObservedLook, infoRatio: number): boolean {
    const { knots, lastSolve } = this;
    const isExhausted = BOUNDARY_SIDES.some((side) => state.getUnspent(side) === 0);
    if (time >= this.deadline || !(infoRatio > MIN_INFO_RATIO) || isExhausted) return false;
    if (state.relativeContinuation < MIN_CONTINUATION) return false;
    return (
      (knots.length - findPartitionPoint(knots, (knot) => knot.time < time) < FEW_LOOKS &&
        (knots.length === 0 || !this.isCoarse)) ||
      this.deadline - time < REOPTIMIZE_FRACTION * lastSolve.timeLeft ||
      state.relativeContinuation < REOPTIMIZE_FRACTION * lastSolve.relativeContinuation ||
      state.getUnspent('lower') * state.getUnspent('upper') < REOPTIMIZE_FRACTION ** 2 * lastSolve.unspentProduct ||
      Math.abs(Math.log(infoRatio / lastSolve.infoRatio)) > Math.log(MAX_RATIO_CHANGE)
    );
  }

  private toGridLimit(limit: number, effectiveTime: number): number {
    return this.model.isDiscrete ? Math.round(limit + this.rise * effectiveTime) : limit;
  }

  private createKnot({ time, effectiveTime }: ObservedLook, limits: Bounds, outwards: number): LimitKnot {
    const rise = this.rise * effectiveTime;
    const [lower, upper] = BOUNDARY_SIDES.map((side) => limits[side] + OUTWARD_SIGN[side] * outwards - rise);
    return { time, effectiveTime, lower, upper };
  }
}

/** Both ends may be infinite. */
function interpolateLimit(from: number, to: number, fraction: number): number {
  return from === to ? from : from + fraction * (to - from);
}
