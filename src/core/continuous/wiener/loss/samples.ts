import { encloseFunction } from '../../../../numerics/enclosure';
import { evaluateWithError, POINT_TOLERANCE } from '../../../../numerics/error-bounds';
import { countOperations } from '../../../../numerics/float-arithmetic';
import { formatNumber } from '../../../../numerics/format';
import { magnitude } from '../../../../numerics/interval';
import type { RealFunction } from '../../../../numerics/real-function';
import { pickRoundNumber, roundToSignificantDigits } from '../../../../numerics/round-numbers';
import { logistic } from '../../../../numerics/special';
import { UnsolvableProblemError } from '../../../errors';
import type { Hypothesis, PerHypothesis } from '../../../model/model';
import type { Costs, CustomLoss } from '../../../optimize/problem';
import type { TerminalAction } from './terminal-loss';

/** An action under a custom loss. Its losses may be infinite. */
export interface LossSample extends TerminalAction {
  /** Bounds on the rounding error of the two losses. */
  errorBounds: PerHypothesis;
  /** True if a loss may be discontinuous at this decision. */
  isOnJump: boolean;
}

/** The work limit, in cells times operations of the two formulas. */
const MAX_WORK = 400_000;
const MAX_CELLS = 20_000;

/** Outside this margin at 0 and 1, a loss deviates from its chord by at most CURVATURE_TOLERANCE / 4 of its scale. */
const CENTRAL_MARGIN = 0.01;
const CURVATURE_TOLERANCE = 3e-4;

/** Within this distance of 0 or 1, a formula may be undefined because of rounding alone. */
const ENDPOINT_TOLERANCE = 1e-9;

/** Throws if a loss is negative or undefined. If any d is allowed, it may be undefined at 0 and 1, as d·ln(d) is. */
export function evaluateLoss(loss: CustomLoss, costs: Costs, decision: number): LossSample {
  const evaluateUnder = (hypothesis: Hypothesis, cost: number): { value: number; error: number; isAtJump: boolean } => {
    // Keep the input error below the distance to 1, so that a double close to 1 is not treated as 1.
    const inputError = Math.min(POINT_TOLERANCE, (1 - decision) / 16);
    const { value, error, isAtJump } = evaluateWithError(loss[hypothesis], decision, inputError);
    const canBeUndefined = !loss.decisions && Math.min(decision, 1 - decision) < ENDPOINT_TOLERANCE;
    if (Number.isNaN(value) && !canBeUndefined)
      throw createLossError('undefined-loss', 'undefined', hypothesis, decision);
    if (value < 0 && !(value >= -error && value > -Infinity))
      throw createLossError('negative-loss', 'negative', hypothesis, decision);
    return { value: Number.isNaN(value) ? Infinity : cost * Math.max(value, 0), error: cost * error, isAtJump };
  };
  const [h0, h1] = [evaluateUnder('h0', costs.falseAlarm), evaluateUnder('h1', costs.miss)];
  const errorBounds = { h0: h0.error, h1: h1.error };
  return { decision, h0: h0.value, h1: h1.value, errorBounds, isOnJump: h0.isAtJump || h1.isAtJump };
}

/** Returns the samples whose losses are both finite. Throws if there are none. */
export function filterFiniteSamples(samples: readonly LossSample[]): LossSample[] {
  const finite = samples.filter(({ h0, h1 }) => h0 + h1 < Infinity);
  if (finite.length > 0) return finite;
  throw new UnsolvableProblemError('infinite-loss', 'No decision has a finite loss under both hypotheses.', 'loss');
}

/**
 * Returns sorted samples of [0, 1] between which interval arithmetic shows both losses to be smooth and monotone, so no
 * local minimum, jump or negative value is skipped. Each jump has a sample on it and one on each side.
 */
export function sampleLoss(loss: CustomLoss, costs: Costs): LossSample[] {
  const grid = createBaseGrid();
  const samples: LossSample[] = [];
  const addSample = (decision: number): void => {
    const sample = evaluateLoss(loss, costs, decision);
    const adjacent = sample.isOnJump ? [-1, 1].map((side) => decision + side * Math.max(4e-15 * decision, 1e-300)) : [];
    const interior = adjacent.filter((d) => d > 0 && d < 1);
    samples.push(sample, ...interior.map((d) => ({ ...evaluateLoss(loss, costs, d), isOnJump: true })));
  };
  // Sample from the middle outward, so that an error message names a d of ordinary magnitude.
  grid.toSorted((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5)).forEach(addSample);
  const scales = { h0: estimateScale(loss.h0), h1: estimateScale(loss.h1) };
  const cells = grid.slice(2).map((upper, index) => [grid[index + 1], upper]);
  const maxCells =
    grid.length + Math.min(MAX_CELLS, MAX_WORK / (1 + countOperations(loss.h0) + countOperations(loss.h1)));
  for (const [index, [lower, upper]] of cells.entries()) {
    if (isResolved(loss.h0, lower, upper, scales.h0) && isResolved(loss.h1, lower, upper, scales.h1)) continue;
    if (index > maxCells) {
      const message = 'This loss has too many jumps or turns to follow. List its decisions.';
      throw new UnsolvableProblemError('intricate-loss', message, 'loss');
    }
    const midpoint = pickRoundNumber(lower, upper);
    addSample(midpoint);
    cells.push([lower, midpoint], [midpoint, upper]);
  }
  return samples.sort((a, b) => a.decision - b.decision);
}

/** Returns whether `f` needs no further samples between `from` and `to`. */
function isResolved(f: RealFunction, from: number, to: number, scale: number): boolean {
  const [lower, upper] = [from * (1 + POINT_TOLERANCE), to * (1 - POINT_TOLERANCE)];
  if (!(lower < upper)) return true;
  const { value, slope, mayBeNonsmooth, mayBeUndefined } = encloseFunction(f, lower, upper);
  if (mayBeNonsmooth) return false;
  if (upper - lower < 1e-8 * upper) return true;
  if (mayBeUndefined || value.upper === Infinity)
    return to < ENDPOINT_TOLERANCE || (f.evaluate(lower) === Infinity && f.evaluate(upper) === Infinity);
  const isCentral = to > CENTRAL_MARGIN && from < 1 - CENTRAL_MARGIN;
  if (isCentral && (slope.upper - slope.lower) * (to - from) > CURVATURE_TOLERANCE * Math.max(scale, magnitude(value)))
    return false;
  const isMonotone = Math.max(slope.lower, -slope.upper) >= magnitude(slope) / 30;
  return isMonotone || value.upper - value.lower <= 1e-13 * magnitude(value) || magnitude(value) < 1e-40;
}

function estimateScale(f: RealFunction): number {
  return Math.max(0, ...[0.2, 0.5, 0.8].map((decision) => f.evaluate(decision)).filter(Number.isFinite));
}

/** Returns decisions that are evenly spaced in log odds, and more widely toward 0 and 1. */
function createBaseGrid(): number[] {
  const decisions = [0, 0.5, 1];
  for (let z = 0.125; z < 90; z += z < 6 ? 0.125 : z < 20 ? 0.5 : 1) {
    decisions.push(roundToSignificantDigits(logistic(-z), 4));
    if (z < 35) decisions.push(1 - roundToSignificantDigits(logistic(-z), 4));
  }
  return decisions.sort((a, b) => a - b);
}

function createLossError(
  code: string,
  violation: string,
  hypothesis: Hypothesis,
  decision: number,
): UnsolvableProblemError {
  const message = `The loss under ${hypothesis.toUpperCase()} is ${violation} at d = ${formatNumber(decision, 10)}. A loss must be 0 or more at every allowed decision.`;
  return new UnsolvableProblemError(code, message, `loss.${hypothesis}`);
}
