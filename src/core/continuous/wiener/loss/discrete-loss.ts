import { findPartitionPoint } from '../../../../numerics/binary-search';
import {
  computeBreakEven,
  computeTwoActionInterval,
  type ContinuationInterval,
  getLowerEnd,
  getUpperEnd,
  type TerminalAction,
  type TerminalLoss,
} from './terminal-loss';

/** Losses that differ by less than this fraction are equal within rounding error. */
const LOSS_TOLERANCE = 4 * Number.EPSILON;

/** A loss with finitely many actions. */
export class DiscreteLoss<Action extends TerminalAction = TerminalAction> implements TerminalLoss {
  /** The actions that are optimal at some log odds, in increasing order of those log odds. */
  readonly hull: readonly Action[];
  private readonly breakpoints: readonly number[];

  constructor(actions: readonly Action[]) {
    const hull = computeLowerHull(actions);
    this.hull = hull;
    this.breakpoints = hull.slice(1).map((action, index) => computeBreakEven(hull[index], action));
  }

  /** Returns the index in `hull` of the Bayes action. A tie goes to the lower index. */
  findBayesIndex(logOdds: number): number {
    return findPartitionPoint(this.breakpoints, (breakpoint) => breakpoint < logOdds);
  }

  getBayesAction(logOdds: number): Action {
    return this.hull[this.findBayesIndex(logOdds)];
  }

  findIntervals(M: number): ContinuationInterval[] {
    const computeInterval = (lower: TerminalAction, upper: TerminalAction): ContinuationInterval =>
      computeTwoActionInterval(lower, upper, M);
    const intervals = this.hull.slice(1).map((action, index) => computeInterval(this.hull[index], action));
    return mergeOverlaps(intervals, computeInterval);
  }
}

/** Replaces overlapping intervals by the interval between their outer actions: the inner ones are never taken. */
export function mergeOverlaps(
  intervals: readonly ContinuationInterval[],
  computeInterval: (lower: TerminalAction, upper: TerminalAction) => ContinuationInterval,
): ContinuationInterval[] {
  const stack: ContinuationInterval[] = [];
  for (let next of intervals) {
    for (let last = stack.at(-1); last && getLowerEnd(next) <= getUpperEnd(last); last = stack.at(-1)) {
      stack.pop();
      next = computeInterval(last.lower, next.upper);
    }
    stack.push(next);
  }
  return stack;
}

/** Returns the lower left convex hull of the points (loss under H0, loss under H1), by Andrew's monotone chain. */
function computeLowerHull<Action extends TerminalAction>(actions: readonly Action[]): Action[] {
  const hull: Action[] = [];
  // Of decisions with the same losses, the one with the fewest digits is kept.
  const countDigits = ({ decision }: TerminalAction): number => String(decision).length;
  const compareActions = (a: TerminalAction, b: TerminalAction): number =>
    a.h0 - b.h0 || a.h1 - b.h1 || countDigits(a) - countDigits(b);
  for (const action of actions.toSorted(compareActions)) {
    if (hull.length > 0 && action.h1 >= hull[hull.length - 1].h1 * (1 - LOSS_TOLERANCE)) continue;
    while (hull.length > 0 && isDominated(hull.at(-2), hull[hull.length - 1], action)) hull.pop();
    hull.push(action);
  }
  return hull;
}

function isDominated(before: TerminalAction | undefined, action: TerminalAction, after: TerminalAction): boolean {
  if (action.h0 >= after.h0 * (1 - LOSS_TOLERANCE)) return true;
  if (!before) return false;
  const span = after.h0 - before.h0;
  const h0 = action.h0 * (1 + LOSS_TOLERANCE);
  const onChord = ((after.h0 - h0) / span) * before.h1 + ((h0 - before.h0) / span) * after.h1;
  return action.h1 >= onChord * (1 - LOSS_TOLERANCE);
}
