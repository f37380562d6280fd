import type { Bounds } from '../model/bounds';
import type { Model } from '../model/model';
import { type LinearBoundary, toGridBounds } from '../plan/boundary';
import type { BoundaryStrategy } from './boundary-strategy';
import {
  BOUNDARY_SIDES,
  type BoundarySide,
  type ErrorSpendingState,
  OPPOSITE_SIDE,
  OUTWARD_SIGN,
} from './error-spending-state';
import { TARGET_ROUNDING_FACTOR } from './planned-test';
import type { ObservedLook } from './stage-merger';

/**
 * A line is kept while its unspent error covers this fraction of what the continuing paths are likely to need. Later
 * looks may overshoot further and so need less; moving a line this late costs about 2% of the mean time.
 */
const MIN_COVERAGE = 0.6;
/** Fraction of an error target that a shifted line leaves unspent, for the approximation error of merged looks. */
const RESERVED_FRACTION = 0.005;
/** Below these probabilities, of a correct stop so far and of continuing, rounding would decide. */
const MIN_STOP_PROBABILITY = 1e-6;
const MIN_CONTINUATION = 1e-7;

/**
 * An open-ended test keeps its lines unless they would exceed an error target. By Wald's identity, wrong stops on a
 * side are the correct ones times the likelihood ratio there, which predicts what the continuing paths will spend.
 */
export class LinearStrategy implements BoundaryStrategy {
  /** On the grid, outwards. */
  private readonly shift: Bounds = { lower: 0, upper: 0 };
  private readonly reviewed = { lower: 0, upper: 0, until: 0 };
  private readonly reserved: Bounds = { lower: 0, upper: 0 };
  private readonly isOverBudget = { lower: false, upper: false };

  constructor(
    private readonly model: Model,
    private readonly lines: LinearBoundary,
  ) {}

  getLimits(look: ObservedLook): Bounds {
    const lines = this.getLineLimits(look);
    const { shift, isOverBudget, reviewed } = this;
    // A count's line may step within a stage. A limit that stepped with it would stop paths the review let continue.
    const isFrozen = this.model.isDiscrete && look.effectiveTime <= reviewed.until;
    return {
      lower: isFrozen && isOverBudget.lower ? Math.min(reviewed.lower, lines.lower) : lines.lower - shift.lower,
      upper: isFrozen && isOverBudget.upper ? reviewed.upper : lines.upper + shift.upper,
    };
  }

  review(state: ErrorSpendingState, look: ObservedLook): void {
    if (state.relativeContinuation < MIN_CONTINUATION) return;
    const lines = this.getLineLimits(look);
    this.reviewed.until = look.effectiveTime;
    for (const side of BOUNDARY_SIDES) {
      const other = OPPOSITE_SIDE[side];
      const futureError = this.getLikelihoodRatio(other) * state.getContinuation(side);
      const futureCorrect = Math.max(state.getContinuation(other) - futureError, 0);
      const errorTarget = state.constraints.errorTargets[side];
      const getExits = (limit: number): [number, number] => [
        state.getExitProbability(side, limit),
        state.getExitProbability(side, limit, other),
      ];
      if (!this.isOverBudget[side]) {
        const [errorProbability, right] = getExits(lines[side]);
        const allRight = 1 - state.getContinuation(other) - state.spent[other] + right;
        const errorRatio = allRight > MIN_STOP_PROBABILITY ? (state.spent[side] + errorProbability) / allRight : 0;
        const needed = errorProbability + MIN_COVERAGE * errorRatio * Math.max(futureCorrect - right, 0);
        this.isOverBudget[side] = state.spent[side] + needed > errorTarget * TARGET_ROUNDING_FACTOR;
        this.reserved[side] = Math.min(RESERVED_FRACTION * errorTarget, (errorTarget - state.spent[side]) / 2);
      }
      if (!this.isOverBudget[side]) continue;
      const unspent = errorTarget - this.reserved[side] - state.spent[side];
      const limit = state.findLimit(side, lines[side], (candidate) => {
        const [errorProbability, right] = getExits(candidate);
        return (
          Math.max(unspent, 0) -
          (errorProbability > 0 && right > 0 ? errorProbability * Math.max(futureCorrect / right, 1) : errorProbability)
        );
      });
      this.reviewed[side] = limit;
      this.shift[side] = OUTWARD_SIGN[side] * (limit - lines[side]);
    }
  }

  private getLineLimits({ effectiveTime }: ObservedLook): Bounds {
    const { model, lines } = this;
    const rise = model.isDiscrete ? lines.slope * effectiveTime : 0;
    return toGridBounds(model, rise + lines.lower, rise + lines.upper, 0);
  }

  /** On a side's line: the likelihood of the hypothesis that it rejects, over that of the other. */
  private getLikelihoodRatio(side: BoundarySide): number {
    const { model, lines, shift } = this;
    const distance = OUTWARD_SIGN[side] * model.toGrid(lines[side], 0) + shift[side];
    return Math.exp(-model.getTilt(model.hypotheses.h1, model.hypotheses.h0) * distance);
  }
}
