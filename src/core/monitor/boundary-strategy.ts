import type { Bounds } from '../model/bounds';
import type { ErrorSpendingState } from './error-spending-state';
import type { ObservedLook } from './stage-merger';

/** Sets the limits of off-schedule looks. It sees the looks and the error spending state, and never X. */
export interface BoundaryStrategy {
  /** Called before each stage, with `state` prepared for the step of `look`. `meanRow` is the mean row length. */
  review(state: ErrorSpendingState, look: ObservedLook, meanRow: number): void;
  /** On the grid, for any look up to the next review. */
  getLimits(look: ObservedLook): Bounds;
}
