import { formatNumber } from '../../numerics/format';
import { clamp } from '../../numerics/special';
import type { ChartAxis } from '../chart';

const TARGET_TICK_COUNT = 6;
/** Clamps points far outside the frame, in frame lengths, since SVG viewers drop lines with huge coordinates. */
const MAX_POSITION = 1e4;

export interface AxisTick {
  value: number;
  label: string;
}

/** Maps the values of an axis to positions in [0, 1]. */
export class AxisScale {
  readonly min: number;
  readonly max: number;
  /** `min` and `max` after `transformValue`. */
  private readonly from: number;
  private readonly to: number;

  /** An end that `axis` does not fix is padded past `values` by `margin` times their range. */
  constructor(
    private readonly axis: ChartAxis,
    values: readonly number[],
    margin: number,
  ) {
    const transformed = values.filter((value) => this.isPlottable(value)).map((value) => this.transformValue(value));
    const [fixedFrom, fixedTo] = [axis.min, axis.max].map((end) =>
      this.isPlottable(end) ? this.transformValue(end) : null,
    );
    const min = fixedFrom ?? transformed.reduce((a, b) => Math.min(a, b), fixedTo ?? transformed[0] ?? 0);
    const max = fixedTo ?? transformed.reduce((a, b) => Math.max(a, b), min);
    const isDegenerate = !(max - min > 1e-13 * Math.abs(min));
    const padding = isDegenerate ? Math.abs(min) / 2 || 1 : margin * (max - min);
    this.from = fixedFrom ?? min - padding;
    this.to = isDegenerate ? min + padding : (fixedTo ?? max + padding);
    [this.min, this.max] = [this.from, this.to].map((end) => (axis.logarithmic ? 10 ** end : end));
  }

  /** Returns whether `value` is a number and, on a logarithmic axis, positive. */
  isPlottable(value: number | null | undefined): value is number {
    return typeof value === 'number' && (value > 0 || !this.axis.logarithmic);
  }

  /** Maps `min` to 0 and `max` to 1. */
  normalizeValue(value: number): number {
    if (!this.isPlottable(value)) return 0;
    return clamp((this.transformValue(value) - this.from) / (this.to - this.from), -MAX_POSITION, MAX_POSITION);
  }

  getTicks(): AxisTick[] {
    const decades = this.axis.logarithmic ? this.to - this.from : 0;
    const step = Math.max(chooseTickStep(this.max - this.min), this.axis.isInteger ? 1 : 0);
    const values = decades >= 1 ? this.getLogTickValues(decades) : listMultiples(step, this.min, this.max);
    // 12 digits distinguish the ticks and hide the floating-point error in multiples of `step`.
    return values.map((value) => ({ value, label: formatNumber(value, 12) }));
  }

  private getLogTickValues(decades: number): number[] {
    const exponents = listMultiples(Math.max(chooseTickStep(decades), 1), Math.floor(this.from), this.to);
    return exponents
      .flatMap((exponent) => (decades > 3 ? [1] : [1, 2, 5]).map((leading) => leading * 10 ** exponent))
      .filter((value) => Math.abs(this.normalizeValue(value) - 0.5) < 0.5 + 1e-9);
  }

  private transformValue(value: number): number {
    return this.axis.logarithmic ? Math.log10(value) : value;
  }
}

/** Returns a step of 1, 2 or 5 times a power of ten that gives about `TARGET_TICK_COUNT` ticks in `range`. */
function chooseTickStep(range: number): number {
  const rawStep = range / TARGET_TICK_COUNT;
  const power = 10 ** Math.floor(Math.log10(rawStep));
  return power * ([1, 2, 5].find((leading) => rawStep <= 1.4 * leading * power) ?? 10);
}

function listMultiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step - 1e-9);
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}

/** The plot area. Pixel coordinates are relative to its top left corner. */
export interface PlotFrame {
  width: number;
  height: number;
  xScale: AxisScale;
  yScale: AxisScale;
  toPixelX(value: number): number;
  toPixelY(value: number): number;
}

export function createPlotFrame(xScale: AxisScale, yScale: AxisScale, width: number, height: number): PlotFrame {
  const toPixelX = (value: number): number => width * xScale.normalizeValue(value);
  const toPixelY = (value: number): number => height * (1 - yScale.normalizeValue(value));
  return { width, height, xScale, yScale, toPixelX, toPixelY };
}

/** Returns the edges of adjacent cells with increasing `centers`: the midpoints, geometric if `logarithmic`. */
export function computeCellEdges(centers: readonly number[], logarithmic = false): number[] {
  if (logarithmic) return computeCellEdges(centers.map(Math.log)).map(Math.exp);
  const last = centers.length - 1;
  if (last < 1) return centers.flatMap((center) => [center - 0.5, center + 0.5]);
  const padded = [2 * centers[0] - centers[1], ...centers, 2 * centers[last] - centers[last - 1]];
  return padded.slice(1).map((center, index) => (padded[index] + center) / 2);
}
