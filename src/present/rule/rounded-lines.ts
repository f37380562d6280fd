import {
  buildLimitTable,
  getSideHypotheses,
  HYPOTHESES,
  type LinearBoundary,
  type StoppingPlan,
} from '../../core/index';
import { clamp } from '../../numerics/special';
import { roundWithin, roundToFewestDigits } from '../rounding';
import { getLineTolerance } from './precision';

/** Under either hypothesis, about one run in ten million exceeds this multiple of the mean stopping time. */
const MEAN_TIMES_CHECKED = 12;
const MIN_LOOKS_CHECKED = 20;
/** If the lines agree at this many looks, differences at later looks affect no stated digit (heuristic). */
const MAX_LOOKS_CHECKED = 5000;
/** Minimum distance of a printed line from an integer at a look, so that a comparison with a count has no ties. */
const MIN_INTEGER_DISTANCE = 1e-7;

type RoundedLines = Pick<LinearBoundary, 'slope' | 'lower' | 'upper'>;

/**
 * Rounds the slope and intercepts of `lines` to the fewest digits that give the same test, within tolerance.
 * Pass `meanTime` if it is known, to avoid evaluating the plan.
 */
export function roundLines(plan: StoppingPlan, lines: LinearBoundary, meanTime = computeMeanTime(plan)): RoundedLines {
  const { schedule, model } = plan;
  if (schedule.kind === 'periodic' && model.isDiscrete) {
    const lookCount = clamp((MEAN_TIMES_CHECKED * meanTime) / schedule.every, MIN_LOOKS_CHECKED, MAX_LOOKS_CHECKED);
    return roundPreservingCounts(plan, lines, lookCount * schedule.every);
  }
  const tolerance = getLineTolerance(plan);
  // A slope error grows with time, so close hypotheses need more digits.
  const slope = roundWithin(lines.slope, tolerance / meanTime);
  return { slope, lower: roundWithin(lines.lower, tolerance), upper: roundWithin(lines.upper, tolerance) };
}

/** Returns the greater of the mean stopping times under H0 and H1. */
function computeMeanTime(plan: StoppingPlan): number {
  return Math.max(...HYPOTHESES.map((side) => plan.computeCharacteristics(plan.model.hypotheses[side]).meanTime));
}

/**
 * Returns short coefficients that stop the same counts as `lines` at every look up to `endTime`. They need not be the
 * nearest rounding, since a line that meets error targets often passes exactly through an integer.
 */
function roundPreservingCounts(plan: StoppingPlan, lines: LinearBoundary, endTime: number): RoundedLines {
  const rows = buildLimitTable(plan, endTime);
  const sides = getSideHypotheses(plan);
  /** Returns the intercepts at which a line of `slope` separates stopping from continuing counts at every look. */
  const getInterceptRange = (slope: number, end: 'lower' | 'upper'): { from: number; to: number } => {
    const intercepts = { from: -Infinity, to: Infinity };
    for (const row of rows) {
      const limit = row[sides[end]] ?? Math[end === 'lower' ? 'floor' : 'ceil'](lines.slope * row.time + lines[end]);
      const countBelow = end === 'lower' ? limit : limit - 1;
      intercepts.from = Math.max(intercepts.from, countBelow - slope * row.time + MIN_INTEGER_DISTANCE);
      intercepts.to = Math.min(intercepts.to, countBelow + 1 - slope * row.time - MIN_INTEGER_DISTANCE);
    }
    return intercepts;
  };
  const ends = ['lower', 'upper'] as const;
  const slope = roundToFewestDigits(lines.slope, (rounded) =>
    ends.map((end) => getInterceptRange(rounded, end)).every(({ from, to }) => from < to),
  );
  const [lower, upper] = ends.map((end) => {
    const { from, to } = getInterceptRange(slope, end);
    const inset = (to - from) / 4;
    const candidate = clamp(lines[end], from + inset, to - inset);
    return roundToFewestDigits(candidate, (rounded) => from <= rounded && rounded <= to);
  });
  return { slope, lower, upper };
}
