import { encloseFunction } from '../../../numerics/enclosure';
import { memoizeByKey } from '../../../numerics/memoize';
import { pickRoundNumber, roundToSignificantDigits } from '../../../numerics/round-numbers';
import type { Control, WienerProblem } from '../../optimize/problem';
import { createLooks } from '../../plan/schedule';
import { isAdmissible, type SignedRange, splitRangesBySign } from '../infimum/admissible-set';
import { getUnitInformationRate } from '../infimum/information-cost';
import type { ControlInfimum } from '../infimum/optimum';
import type { ControlLevel } from './piecewise-policy';

export type ControlledProblem = WienerProblem & { control: Control };

const listSteps = (from: number, to: number, step: number): number[] =>
  Array.from({ length: (to - from) / step }, (_, index) => from + index * step);
/** Grid points per decade, in hundredths: round numbers at most 2.5% apart, which adds about 2e-5 to a risk. */
const MANTISSAS = [...listSteps(100, 200, 2), ...listSteps(200, 500, 5), ...listSteps(500, 1000, 10)];
/** An interval is split if the cost deviates from its chord in u² by this fraction. A cubic stays just within it. */
const MAX_CHORD_ERROR = 3e-4;
/** Relative distance in u to which a jump or an excluded end is approached. */
const U_RESOLUTION = 1e-5;
const MAX_REFINEMENTS = 4000;
/** Floor on the running cost, as a fraction of the cost of time, so that the limits are finite. */
const MIN_RELATIVE_COST = 1e-7;
/** Levels whose information differs by at least this factor are separated by a gap. */
const GAP_RATIO = 1.1;
/** Factor by which information grows between anchors. */
const ANCHOR_RATIO = 1.7;

/** The undominated intensities, sorted by increasing information and therefore by increasing cost. */
export class ControlGrid {
  /** Indices of a coarse subgrid, with one near each local optimum for any smooth value of information. */
  readonly anchors: number[] = [];

  constructor(readonly levels: readonly ControlLevel[]) {
    let anchorInformation = 0;
    levels.forEach(({ information }, index) => {
      if (information < anchorInformation * ANCHOR_RATIO && !this.hasGapAfter(index)) return;
      this.anchors.push(index);
      anchorInformation = information;
    });
  }

  hasGapAfter(index: number): boolean {
    return !areNeighbors(this.levels[index], this.levels[index + 1]);
  }

  /** Returns the index of a local minimum of `getScore`, by pattern search from `start` with an initial `stride`. */
  findLocalMinimum(getScore: (index: number) => number, start: number, stride = 1): number {
    let best = start;
    for (let direction = 1, failures = 0; stride >= 1;) {
      const next = Math.min(Math.max(best + direction * stride, 0), this.levels.length - 1);
      if (getScore(next) < getScore(best)) [best, failures] = [next, 1];
      else if (++failures < 2) direction = -direction;
      else [stride, failures] = [stride >> 1, 0];
    }
    return best;
  }

  /** Returns the index found by descending from the best anchor. For a `getScore` that is cheap to evaluate. */
  findMinimum(getScore: (level: ControlLevel) => number): number {
    const getCachedScore = memoizeByKey((index) => getScore(this.levels[index]));
    const start = this.anchors.reduce((best, index) => (getCachedScore(index) < getCachedScore(best) ? index : best));
    return this.findLocalMinimum(getCachedScore, start);
  }
}

export function areNeighbors(lower: ControlLevel | undefined, higher: ControlLevel | undefined): boolean {
  return lower !== undefined && higher !== undefined && higher.information < GAP_RATIO * lower.information;
}

/** Builds the grid from the listed levels, the minimizer of η, admissible `extraUs`, and round points on each range. */
export function buildControlGrid(
  problem: ControlledProblem,
  optimization: ControlInfimum,
  extraUs: readonly number[],
): ControlGrid {
  const { control, costs, schedule } = problem;
  const { M, attained, minimizer } = optimization.optimum;
  const rate = getUnitInformationRate(problem);
  const getRunningCost = (u: number): number =>
    attained && u === minimizer ? M * rate * u * u : control.cost.evaluate(u) + costs.time;
  const extent = getGridExtent(problem, optimization);
  const ranges = splitRangesBySign(control);
  const rangePoints = ranges.flatMap((range) => discretizeRange(range, extent, control, costs.time));
  const candidates = [
    ...(attained ? [minimizer] : []),
    ...control.levels,
    ...extraUs.filter((u) => isAdmissible(control, u)),
    ...rangePoints,
  ]
    .map((u) => ({ u, information: rate * u * u, cost: Math.max(getRunningCost(u), MIN_RELATIVE_COST * costs.time) }))
    .filter(({ information, cost }) => information > 0 && information + cost < Infinity)
    .sort((a, b) => b.information - a.information || a.cost - b.cost || b.u - a.u);
  // A level with less information is kept only if it costs less: per unit time or, in continuous time, information.
  const getSortCost = ({ cost, information }: ControlLevel): number =>
    schedule.kind === 'continuous' ? cost / information : cost;
  const frontier: ControlLevel[] = [];
  for (const level of candidates)
    if (frontier.length === 0 || getSortCost(level) < getSortCost(frontier[frontier.length - 1])) frontier.push(level);
  return new ControlGrid(frontier.reverse());
}

/** Returns where to truncate a range that reaches 0 or infinity: no |u| outside improves the risk's fourth digit. */
function getGridExtent(problem: ControlledProblem, optimization: ControlInfimum): { min: number; max: number } {
  const { schedule } = problem;
  const { M, attained, minimizer } = optimization.optimum;
  const getUnitInformationU = (time: number): number => 1 / Math.sqrt(getUnitInformationRate(problem) * time);
  const openEnded = M > 0 || attained ? [Math.abs(attained ? minimizer : optimization.findIntensity(1.01 * M))] : [];
  if (schedule.kind === 'continuous') {
    const scales = [getUnitInformationU(schedule.deadline as number), ...openEnded];
    return { min: Math.min(...scales) / 300, max: Math.max(...scales) * (Number.isFinite(minimizer) ? 3000 : 30) };
  }
  const looks = createLooks(schedule);
  const count = schedule.kind === 'listed' ? looks.count : 1;
  const scales = Array.from({ length: count }, (_, look) => getUnitInformationU(looks.getStep(look).length));
  return { min: Math.min(...scales, ...openEnded) / 300, max: Math.max(...scales) * 30 };
}

function discretizeRange(
  range: SignedRange,
  extent: { min: number; max: number },
  control: Control,
  timeCost: number,
): number[] {
  const { sign } = range;
  const moveInward = (end: number, direction: number): number =>
    roundToSignificantDigits(end + direction * U_RESOLUTION * 10 ** Math.floor(Math.log10(end)), 15);
  const lower = range.includesLower || range.lower === 0 ? range.lower : moveInward(range.lower, 1);
  const upper = range.includesUpper || range.upper === Infinity ? range.upper : moveInward(range.upper, -1);
  const from = Math.max(lower, roundToSignificantDigits(Math.min(extent.min, upper / 10), 1));
  const to = Math.min(upper, roundToSignificantDigits(Math.max(extent.max, 10 * from), 1));
  const points = [from];
  for (let decade = Math.floor(Math.log10(from)); 10 ** decade < to; decade++) {
    const decadePoints = MANTISSAS.map((mantissa) => Number(`${mantissa}e${decade - 2}`));
    points.push(...decadePoints.filter((absU) => from < absU && absU < to));
  }
  points.push(to);

  const getRunningCost = (absU: number): number => control.cost.evaluate(sign * absU) + timeCost;
  const isNearlyLinear = (left: number, middle: number, right: number): boolean => {
    const [leftCost, rightCost] = [getRunningCost(left), getRunningCost(right)];
    const tolerance = MAX_CHORD_ERROR * Math.max(Math.abs(leftCost), timeCost);
    const chord = leftCost + ((rightCost - leftCost) * (middle ** 2 - left ** 2)) / (right ** 2 - left ** 2);
    if (Math.abs(chord - getRunningCost(middle)) > tolerance) return false;
    // An interval enclosure detects a narrow minimum that three points would miss.
    const { value } = encloseFunction(control.cost, sign > 0 ? left : -right, sign > 0 ? right : -left);
    return !(value.lower + timeCost < Math.min(leftCost, rightCost) - tolerance);
  };
  const intervals = points.slice(1).map((right, index) => [points[index], right]);
  const maxPoints = points.length + MAX_REFINEMENTS;
  for (const [left, right] of intervals) {
    const middle = pickRoundNumber(left, right);
    if (points.length >= maxPoints || right - left < U_RESOLUTION * left || isNearlyLinear(left, middle, right))
      continue;
    points.push(middle);
    intervals.push([left, middle], [middle, right]);
  }
  return points.map((absU) => sign * absU).filter((u) => isAdmissible(control, u));
}
