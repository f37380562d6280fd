import type { Control, SignalControl, SignedRange } from '../../core/index';
import { sampleGraph } from '../../numerics/adaptive-sampling';
import { formatNumber } from '../../numerics/format';
import type { RealFunction } from '../../numerics/real-function';
import { type Chart, type ChartAxis, type ChartBand, createSeries, type ReferenceLine } from '../chart';
import { createGrid, addGridPoints } from '../grid';

const POINT_COUNT = 120;
/** Ratio of the largest to the smallest relevant |u| above which the axis is logarithmic. */
const MAX_LINEAR_RATIO = 50;
/** A minimum whose half-width is below this fraction of the axis range gets a zoomed chart. */
const NARROW_MINIMUM_FRACTION = 0.01;
const ZERO_COST_LINE: ReferenceLine = { axis: 'y', value: 0, label: 'no cost' };
const ALLOWED_BAND_STYLE = { label: 'allowed', tone: 'muted' } as const;

type BoundedAxis = ChartAxis & { min: number; max: number };
type Plot = Pick<Chart, 'x' | 'y' | 'series' | 'bands' | 'marks'>;
/** The optimum, with the cost φ and the discrete levels from which it was found. */
type PricedControl = SignalControl & Pick<Control, 'cost' | 'levels'>;

/** Plots `toUnits(f(u))` against u. `toUnits` is increasing and affine. */
interface Curve {
  label: string;
  f: RealFunction;
  toUnits(value: number): number;
  /** The curve includes the point at `u`, and the y axis includes `value`. */
  focus: { u: number; value: number };
}

/** Returns η over the allowed set, a zoom on a narrow minimum, and the running cost if it can be zero or negative. */
export function buildPriceCharts(control: PricedControl, timeCost: number): Chart[] {
  const { M, attained, minimizer, negativeCostAt } = control;
  const axis = chooseIntensityAxis(control);
  const caption = `η at the allowed intensities. ${attained ? 'Information is cheapest at its lowest point.' : 'It has no lowest point.'}`;
  const charts: Chart[] = [{ id: 'eta', title: 'The price of information', caption, ...plotPrice(control, axis) }];
  const halfWidth = attained && !axis.logarithmic ? findZoomHalfWidth(control, axis) : null;
  if (halfWidth !== null) {
    const zoomed = plotPrice(control, { label: axis.label, min: minimizer - halfWidth, max: minimizer + halfWidth });
    const zoomCaption = `η within ${formatNumber(halfWidth, 2)} of the best u.`;
    charts.push({ id: 'eta-well', title: 'The well, close up', caption: zoomCaption, ...zoomed });
  }
  if (negativeCostAt !== null || (M === 0 && attained)) charts.push(buildRunningCostChart(control, timeCost, axis));
  return charts;
}

function buildRunningCostChart(control: PricedControl, timeCost: number, axis: BoundedAxis): Chart {
  const { cost, negativeCostAt, minimizer } = control;
  const toUnits = (controlCost: number): number => controlCost + timeCost;
  const u = negativeCostAt ?? minimizer;
  const value = negativeCostAt === null ? 0 : toUnits(cost.evaluate(u));
  const plot = plotCurve({ label: 'Cost per unit of time', f: cost, toUnits, focus: { u, value } }, control, axis);
  const [label, condition] = negativeCostAt === null ? ['Free', 'touches 0'] : ['Earns money', 'is below 0'];
  if (Number.isFinite(value)) plot.series.push(createSeries(label, 'accent', 'points', [u], [value]));
  const caption = `The cost of control and time together. Where it ${condition}, there is no reason to stop.`;
  return { id: 'running-cost', title: 'What observing costs', caption, ...plot, marks: [ZERO_COST_LINE] };
}

/** Plots η, with the optimum marked. */
function plotPrice(control: PricedControl, x: BoundedAxis): Plot {
  const { M, attained, minimizer, nearOptimal, informationCost, unitInformationRate } = control;
  const toUnits = (cost: number): number => cost / unitInformationRate;
  const focus = { u: minimizer, value: M };
  const plot = plotCurve({ label: 'Price of information η', f: informationCost, toUnits, focus }, control, x);
  if (Number.isFinite(minimizer + M) && (minimizer > 0 || !x.logarithmic)) {
    const label = attained ? 'Cheapest u' : 'Limit, not attained';
    plot.series.push(createSeries(label, attained ? 'accent' : 'muted', 'points', [minimizer], [M]));
  }
  const marks: ReferenceLine[] = Number.isFinite(M) ? [{ axis: 'y', value: M, label: `M = ${formatNumber(M)}` }] : [];
  if (M < 0) marks.push(ZERO_COST_LINE);
  if (nearOptimal && !attained) marks.push({ axis: 'x', value: nearOptimal.u, label: 'suggested u' });
  return { ...plot, marks };
}

/** Returns an axis over the optimum and the allowed set, except ends so distant that they would hide the rest. */
function chooseIntensityAxis(control: PricedControl): BoundedAxis {
  const { minimizer, negativeCostAt, nearOptimal, signedRanges: ranges, levels } = control;
  const toMagnitudes = (values: readonly number[]): number[] =>
    values.map(Math.abs).filter((magnitude) => magnitude > 0 && magnitude < Infinity);
  const keyMagnitudes = toMagnitudes([minimizer, negativeCostAt ?? 0, nearOptimal?.u ?? 0]);
  const magnitudes = toMagnitudes([
    ...keyMagnitudes,
    ...levels,
    ...ranges.flatMap(({ lower, upper }) => [lower, upper]),
  ]);
  const min = magnitudes.reduce((a, b) => Math.min(a, b), Infinity);
  const max = magnitudes.reduce((a, b) => Math.max(a, b), 0);
  const label = 'Intensity u';
  const hasSign = (sign: number): boolean =>
    ranges.some((range) => range.sign === sign) || levels.some((level) => Math.sign(level) === sign);
  if (!hasSign(-1) && negativeCostAt !== 0 && max > MAX_LINEAR_RATIO * min)
    return { label, logarithmic: true, min: min / 2, max: max * 2 };
  const scale = Math.max(...keyMagnitudes, 0) || max || 1;
  const isUnbounded = ranges.some(({ upper }) => upper > MAX_LINEAR_RATIO * scale);
  const halfWidth = Math.max(isUnbounded ? 3 * scale : 0, 1.1 * Math.min(max || 1, MAX_LINEAR_RATIO * scale));
  return { label, min: hasSign(-1) ? -halfWidth : 0, max: hasSign(1) ? halfWidth : 0 };
}

function plotCurve({ label, f, toUnits, focus }: Curve, control: PricedControl, x: BoundedAxis): Plot {
  const grids = control.signedRanges.map((range) => createRangeGrid(range, x, focus.u)).filter((grid) => grid.length);
  const evaluateCurve = (u: number): number => toUnits(f.evaluate(u));
  const levels = control.levels.filter((u) => u !== 0 && u >= x.min && u <= x.max && Number.isFinite(evaluateCurve(u)));
  const finiteValues = [...grids.flat(), ...levels].map(evaluateCurve).filter(Number.isFinite);
  const y = { label, ...chooseYRange(finiteValues, focus.value, grids.length > 0) };
  const invertUnits = (value: number): number => (value - toUnits(0)) / (toUnits(1) - toUnits(0) || 1);
  const tolerance = (invertUnits(y.max) - invertUnits(y.min)) / 300;
  const series = grids.map((grid) => {
    const points = sampleGraph(f, grid, tolerance, invertUnits(y.max));
    const intensities = points.map((point) => point.x);
    const values = points
      .map((point) => toUnits(point.y ?? NaN))
      .map((value) => (Number.isFinite(value) ? value : null));
    return createSeries(label, 'main', 'line', intensities, values);
  });
  if (levels.length > 0) series.push(createSeries('Levels', 'main', 'points', levels, levels.map(evaluateCurve)));
  const toBand = (grid: number[]): ChartBand => ({ from: grid[0], to: grid[grid.length - 1], ...ALLOWED_BAND_STYLE });
  return { x, y, series, bands: grids.map(toBand) };
}

/** Returns a grid on the visible part of an allowed interval, just inside its ends, that includes `requiredPoint`. */
function createRangeGrid({ sign, lower, upper }: SignedRange, axis: BoundedAxis, requiredPoint: number): number[] {
  const minMagnitude = (lower || 1e-3 * (axis.logarithmic ? axis.min : axis.max - axis.min)) * (1 + 1e-9);
  const maxMagnitude = upper * (1 - 1e-9);
  const from = Math.max(sign > 0 ? minMagnitude : -maxMagnitude, axis.min);
  const to = Math.min(sign > 0 ? maxMagnitude : -minMagnitude, axis.max);
  if (!(from < to)) return [];
  const grid = axis.logarithmic
    ? createGrid(Math.log(from), Math.log(to), POINT_COUNT).map(Math.exp)
    : createGrid(from, to, POINT_COUNT);
  return addGridPoints(grid, [requiredPoint]);
}

/** Returns a y range from min(`infimum`, 0) to a cap above most `values`, since η is infinite at u = 0. */
function chooseYRange(values: number[], infimum: number, isCurve: boolean): { min: number; max: number } {
  const sorted = values.toSorted((a, b) => a - b);
  const min = Number.isFinite(infimum) ? Math.min(infimum, sorted[0] ?? 0) : sorted[Math.floor(0.1 * sorted.length)];
  const bottom = Math.min(min ?? 0, 0);
  const max = sorted.at(-1) ?? 0;
  const typical = isCurve ? (sorted[Math.floor(0.6 * sorted.length)] ?? 0) : max;
  const top = Math.max(Math.min(2 * Math.max(typical, -bottom), max), 1.2 * infimum, 0);
  const margin = 0.08 * (top - bottom) || 1;
  return { min: bottom < 0 || infimum === 0 ? bottom - margin : 0, max: top + margin };
}

/** Returns 8 times the half-width at half depth of the minimum, or null if `axis` already resolves it. */
function findZoomHalfWidth(control: SignalControl, axis: BoundedAxis): number | null {
  const { minimizer: u, informationCost: price, isAdmissible } = control;
  const maxHalfWidth = NARROW_MINIMUM_FRACTION * (axis.max - axis.min);
  if (Math.abs(u) < 2 * maxHalfWidth || !isAdmissible(u - maxHalfWidth) || !isAdmissible(u + maxHalfWidth)) return null;
  const getRise = (halfWidth: number): number =>
    Math.min(price.evaluate(u - halfWidth), price.evaluate(u + halfWidth)) - price.evaluate(u);
  const depth = getRise(maxHalfWidth);
  let halfWidth = maxHalfWidth / 4;
  if (!(depth > 1e-3 * Math.abs(price.evaluate(u)) && getRise(halfWidth) > depth / 2)) return null;
  while (getRise(halfWidth) > depth / 2 && halfWidth > 1e-11 * Math.abs(u)) halfWidth /= 2;
  return halfWidth > 1e-11 * Math.abs(u) ? 8 * halfWidth : null;
}
