import { findPartitionPoint } from '../../../../numerics/binary-search';
import { evaluateDerivative } from '../../../../numerics/enclosure';
import { findRootBrent } from '../../../../numerics/roots';
import { snapToDecimal } from '../../../../numerics/round-numbers';
import { logistic } from '../../../../numerics/special';
import { UnsolvableProblemError } from '../../../errors';
import { HYPOTHESES, type Hypothesis } from '../../../model/model';
import type { Costs, CustomLoss } from '../../../optimize/problem';
import { DiscreteLoss, mergeOverlaps } from './discrete-loss';
import { solveIntervalFixedPoint } from './fixed-point';
import { evaluateLoss, filterFiniteSamples, type LossSample, sampleLoss } from './samples';
import {
  averageOverPrior,
  computeTwoActionInterval,
  type ContinuationInterval,
  getLowerEnd,
  getUpperEnd,
  type TerminalAction,
  type TerminalLoss,
} from './terminal-loss';

/** Maximum number of rounds in which samples are added where an interval is about to open. */
const MAX_REFINEMENTS = 3;

/** Maximum depth to which an interval that the samples show as one is split in two. */
const MAX_SPLITS = 3;

/** An interval that spans fewer samples than this is under-resolved. */
const MIN_SPANNED_SAMPLES = 8;

/**
 * A custom loss with any decision in [0, 1]. The problem is first solved for a finite sample of decisions. That gives a
 * small spurious interval between any two adjacent samples, whereas a genuine one spans samples or a jump. The ends of
 * each genuine interval are then refined until the decision at each end is optimal there.
 */
export class ContinuumLoss implements TerminalLoss {
  private readonly samples: readonly LossSample[];
  private readonly decisions: readonly number[];
  private readonly discrete: DiscreteLoss<LossSample>;

  constructor(
    private readonly loss: CustomLoss,
    private readonly costs: Costs,
  ) {
    this.samples = sampleLoss(loss, costs);
    this.decisions = this.samples.map(({ decision }) => decision);
    this.discrete = new DiscreteLoss(filterFiniteSamples(this.samples));
  }

  getBayesAction(logOdds: number): LossSample {
    const index = this.discrete.findBayesIndex(logOdds);
    const best = this.minimizeLocally(this.discrete.hull[index], logOdds);
    // Near a kink of g, the best sample may be on the wrong side of it.
    return this.discrete.hull.slice(Math.max(index - 1, 0), index + 2).reduce((incumbent, neighbor) => {
      if (getIndexDistance(this.decisions, neighbor, incumbent) < 3) return incumbent;
      const improved = this.minimizeLocally(neighbor, logOdds);
      return isWorse(incumbent, improved, logOdds) ? improved : incumbent;
    }, best);
  }

  findIntervals(M: number): ContinuationInterval[] {
    let { samples, decisions } = this;
    let intervals = this.discrete.findIntervals(M);
    for (let iteration = 0; iteration < MAX_REFINEMENTS; iteration++) {
      const added = listRefinedDecisions(decisions, intervals).map((d) => evaluateLoss(this.loss, this.costs, d));
      if (added.length === 0) break;
      samples = [...samples, ...added].sort((a, b) => a.decision - b.decision);
      decisions = samples.map(({ decision }) => decision);
      intervals = new DiscreteLoss(filterFiniteSamples(samples)).findIntervals(M);
    }
    const isGenuine = (interval: ContinuationInterval): boolean =>
      isDistinct(interval) && (getIndexDistance(decisions, interval.lower, interval.upper) > 1 || spansJump(interval));
    const genuine = intervals.filter(isGenuine);
    const converged = genuine.flatMap(({ lower, upper }) => this.verifyInterval(lower, upper, M, MAX_SPLITS));
    const merged = mergeOverlaps(converged, (lower, upper) => this.refineInterval(lower, upper, M));
    return merged.map((interval) => checkPrecision(interval, M));
  }

  private refineInterval(lower: TerminalAction, upper: TerminalAction, M: number): ContinuationInterval {
    const start = computeTwoActionInterval(lower, upper, M);
    return solveIntervalFixedPoint(start, (action, logOdds) => this.minimizeLocally(action, logOdds), M);
  }

  /** Returns the refined interval, its parts if stopping is optimal somewhere inside, or none if it is spurious. */
  private verifyInterval(
    lower: TerminalAction,
    upper: TerminalAction,
    M: number,
    splits: number,
  ): ContinuationInterval[] {
    const interval = this.refineInterval(lower, upper, M);
    if (!isDistinct(interval)) return [];
    const width = interval.below + interval.above;
    const inside = listFractions(8).map((fraction) => getLowerEnd(interval) + fraction * width);
    const actions = inside.map((logOdds) => this.getBayesAction(logOdds));
    const splitAction = actions.find((action) => splitsInterval(action, interval, M));
    if (!splitAction) return [interval];
    if (splits === 0) return [];
    const lowerPart = this.verifyInterval(interval.lower, splitAction, M, splits - 1);
    return [...lowerPart, ...this.verifyInterval(splitAction, interval.upper, M, splits - 1)];
  }

  /** Returns the nearest local minimum of the expected loss at `logOdds`, descending from `action`. */
  private minimizeLocally(action: TerminalAction, logOdds: number): LossSample {
    const { samples, loss, costs } = this;
    const [weight0, weight1] = [costs.falseAlarm * logistic(-logOdds), costs.miss * logistic(logOdds)];
    const getSlope = (d: number): number =>
      weight0 * evaluateDerivative(loss.h0, d) + weight1 * evaluateDerivative(loss.h1, d);
    let current = evaluateLoss(loss, costs, action.decision);
    let currentSlope = getSlope(current.decision);
    const direction = currentSlope < 0 ? 1 : -1;
    let index = findPartitionPoint(this.decisions, (d) =>
      direction > 0 ? d <= current.decision : d < current.decision,
    );
    index -= Number(direction < 0);
    for (; currentSlope * direction < 0 && index >= 0 && index < samples.length; index += direction) {
      let next = samples[index];
      const nextSlope = getSlope(next.decision);
      const hasSignChange = nextSlope * direction > 0;
      if (hasSignChange) {
        const getSlopeOrZero = (d: number): number => getSlope(d) || 0;
        const root = findRootBrent(getSlopeOrZero, current.decision, next.decision, 0, currentSlope, nextSlope);
        next = evaluateLoss(loss, costs, root < 0.999 ? snapToDecimal(root) : root);
      }
      if (isWorse(next, current, logOdds)) break;
      if (hasSignChange) return next;
      [current, currentSlope] = [next, nextSlope];
    }
    return current;
  }
}

/** Returns whether `action` is optimal somewhere between the ends of the interval. */
function splitsInterval(action: LossSample, { lower, upper }: ContinuationInterval, M: number): boolean {
  if (!(action.h0 > lower.h0 && action.h0 < upper.h0 && action.h1 < lower.h1 && action.h1 > upper.h1)) return false;
  const parts = [computeTwoActionInterval(lower, action, M), computeTwoActionInterval(action, upper, M)];
  const gap = getLowerEnd(parts[1]) - getUpperEnd(parts[0]);
  const fraction = (action.h0 - lower.h0) / (upper.h0 - lower.h0);
  if (fraction < 0.3 || fraction > 0.7) return gap > 0 && parts.every(isDistinct);
  // At a critical M the parts just touch, so an overlap within rounding error does not show a genuine interval.
  return gap > -4 * (action.errorBounds.h0 / (upper.h0 - lower.h0) + action.errorBounds.h1 / (lower.h1 - upper.h1));
}

/** Returns the interior points that divide [0, 1] into `partCount` equal parts. */
function listFractions(partCount: number): number[] {
  return Array.from({ length: partCount - 1 }, (_, index) => (index + 1) / partCount);
}

/** Returns `interval`, or throws if its decisions are so near 0 or 1 that a loss such as −ln(1 − d) is inaccurate. */
function checkPrecision(interval: ContinuationInterval, M: number): ContinuationInterval {
  const isImprecise = (sample: LossSample, hypothesis: Hypothesis): boolean =>
    sample.decision * (1 - sample.decision) > 0 &&
    sample.decision * (1 - sample.decision) < 1e-6 &&
    sample.errorBounds[hypothesis] > 1e-6 * (sample[hypothesis] + M * (interval.below + interval.above));
  if (!isImprecise(interval.lower as LossSample, 'h0') && !isImprecise(interval.upper as LossSample, 'h1'))
    return interval;
  const message =
    'Observing is so cheap that the best decisions lie too close to 0 or 1 to compute this loss. Use a named loss, or list the decisions.';
  throw new UnsolvableProblemError('beyond-precision', message, 'loss');
}

function isWorse(a: LossSample, b: LossSample, logOdds: number): boolean {
  if (!(a.h0 + a.h1 < Infinity)) return true;
  const errorBound = averageOverPrior(a.errorBounds, logOdds) + averageOverPrior(b.errorBounds, logOdds);
  return averageOverPrior(a, logOdds) > averageOverPrior(b, logOdds) + errorBound;
}

function getIndexDistance(decisions: readonly number[], a: TerminalAction, b: TerminalAction): number {
  const findIndex = (action: TerminalAction): number =>
    findPartitionPoint(decisions, (decision) => decision < action.decision);
  return Math.abs(findIndex(a) - findIndex(b));
}

function spansJump({ lower, upper }: ContinuationInterval): boolean {
  return (lower as LossSample).isOnJump && (upper as LossSample).isOnJump;
}

/** Returns whether the losses at the two ends differ by far more than their rounding error. */
function isDistinct(interval: ContinuationInterval): boolean {
  const [lower, upper] = [interval.lower as LossSample, interval.upper as LossSample];
  const isFar = Math.abs(lower.decision - upper.decision) > 0.01 || spansJump(interval);
  const margin = isFar ? 1e2 : 1e6;
  return HYPOTHESES.every(
    (hypothesis) =>
      Math.abs(upper[hypothesis] - lower[hypothesis]) >
      margin * (lower.errorBounds[hypothesis] + upper.errorBounds[hypothesis]),
  );
}

/** Returns decisions to add where spurious intervals nearly touch, or where a genuine one is under-resolved. */
function listRefinedDecisions(decisions: readonly number[], intervals: readonly ContinuationInterval[]): number[] {
  const coarse = intervals.filter((interval, index) => {
    const indexDistance = getIndexDistance(decisions, interval.lower, interval.upper);
    if (indexDistance >= MIN_SPANNED_SAMPLES || spansJump(interval) || !isDistinct(interval)) return false;
    const width = interval.below + interval.above;
    const gaps = [index, index + 1].map((i) =>
      i > 0 && i < intervals.length ? getLowerEnd(intervals[i]) - getUpperEnd(intervals[i - 1]) : Infinity,
    );
    return indexDistance > 1 || Math.min(...gaps) < width * Math.min(width ** 2, 0.5);
  });
  return coarse.flatMap((interval) => {
    const [from, to] = [interval.lower.decision, interval.upper.decision];
    const partCount = 4 * getIndexDistance(decisions, interval.lower, interval.upper) + 1;
    return listFractions(partCount).map((fraction) => from + fraction * (to - from));
  });
}
