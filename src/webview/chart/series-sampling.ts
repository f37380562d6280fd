import type { Chart, ChartSeries } from '../../present/chart';

const SNAP_RADIUS_PX = 6;

/** Converts between an axis's values and canvas pixels. */
interface PixelScale {
  getPixelForValue(value: number): number;
  getValueForPixel(pixel: number): number | undefined;
}

export type PixelScales = Record<'x' | 'y', PixelScale>;

export interface SeriesSample {
  x: number;
  y: number;
  /** True if `y` is interpolated between two points of a line, and is therefore approximate. */
  isInterpolated: boolean;
}

/** Returns whether the chart has no y axis, in which case y values only separate the series. */
export function isOneDimensional({ y }: Chart): boolean {
  return y.label === '';
}

/** Returns the series' value at the x coordinate `pixel`: a nearby point, else the line's value there, else null. */
export function sampleSeries({ x, y, shape }: ChartSeries, pixel: number, scales: PixelScales): SeriesSample | null {
  const pixels = x.map((value) => scales.x.getPixelForValue(value));
  const pointerX = scales.x.getValueForPixel(pixel) as number;
  if (shape === 'steps') {
    // Does not snap to the nearest point, which may start the next step.
    const stepIndex = pixels.findLastIndex((from) => from <= pixel);
    const stepValue = pixel <= pixels[pixels.length - 1] ? (y[stepIndex] ?? null) : null;
    return stepValue === null ? null : { x: pointerX, y: stepValue, isInterpolated: false };
  }
  const snapRadius = shape === 'bars' && x.length > 1 ? Math.abs(pixels[1] - pixels[0]) / 2 + 1 : SNAP_RADIUS_PX;
  const getDistance = (index: number): number => Math.abs(pixels[index] - pixel);
  let nearestIndex = -1;
  for (let index = 0; index < x.length; index++) {
    if (y[index] !== null && getDistance(index) <= (nearestIndex < 0 ? snapRadius : getDistance(nearestIndex)))
      nearestIndex = index;
  }
  if (nearestIndex >= 0) return { x: x[nearestIndex], y: y[nearestIndex] as number, isInterpolated: false };
  if (shape === 'points' || shape === 'bars' || shape === 'stems') return null;

  const startIndex = pixels.findIndex((from, index) => (from - pixel) * (pixels[index + 1] - pixel) < 0);
  const [startY, endY] = [y[startIndex], y[startIndex + 1]];
  if (startIndex < 0 || startY === null || endY === null) return null;
  const fraction = (pixel - pixels[startIndex]) / (pixels[startIndex + 1] - pixels[startIndex]);
  const yPixel = (1 - fraction) * scales.y.getPixelForValue(startY) + fraction * scales.y.getPixelForValue(endY);
  return { x: pointerX, y: scales.y.getValueForPixel(yPixel) as number, isInterpolated: true };
}
