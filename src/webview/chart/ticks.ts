import { clamp } from '../../numerics/special';
import type { ChartAxis } from '../../present/chart';
import { AxisScale, type AxisTick } from '../../present/render/svg-scale';

/** Returns the significant digits (4 to 15) that distinguish nearby values on an axis from `min` to `max`. */
export function computeAxisDigits(min: number, max: number): number {
  const required = Math.ceil(Math.log10(Math.max(Math.abs(min), Math.abs(max)) / (max - min))) + 2;
  return clamp(required || 0, 4, 15);
}

/** Returns the report's ticks. If one has a negative exponent, so do all below 1, to avoid 8e-5 next to 0.0001. */
export function computeAxisTicks(min: number, max: number, axis: ChartAxis): AxisTick[] {
  const ticks = new AxisScale({ ...axis, min, max }, [], 0).getTicks();
  if (axis.logarithmic || !ticks.some(({ label }) => label.includes('e-'))) return ticks;
  const toExponentLabel = (label: string): string =>
    label.replace(/0\.\d+$/, (magnitude) => Number(magnitude).toExponential());
  return ticks.map(({ value, label }) => ({ value, label: toExponentLabel(label) }));
}
