import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { ChartSeries } from '../../src/present/chart';
import { computeLabelPositions } from '../../src/webview/chart/label-layout';
import { sampleSeries } from '../../src/webview/chart/series-sampling';
import { computeAxisTicks } from '../../src/webview/chart/ticks';
import { computeSliderRange } from '../../src/webview/slider-range';

describe('a slider', () => {
  it('runs from 0 to twice the value in round steps', () => {
    expect(computeSliderRange(1.34)).toEqual({ min: 0, max: 2.68, step: 0.01 });
    expect(computeSliderRange(-2000)).toEqual({ min: -4000, max: 0, step: 10 });
  });

  it('contains any value, in 100 to 1,000 steps', async () => {
    const containsValue = (magnitude: number, sign: number) => {
      const { min, max, step } = computeSliderRange(sign * magnitude);
      return min < sign * magnitude && sign * magnitude < max && (max - min) / step > 99 && (max - min) / step < 1001;
    };
    const magnitudes = fc.double({ min: 1e-200, max: 1e200, noNaN: true });
    await fc.assert(fc.property(magnitudes, fc.constantFrom(1, -1), containsValue), { seed: 1 });
  });
});

describe('ticks', () => {
  const formatTicks = (min: number, max: number, isInteger = false) =>
    computeAxisTicks(min, max, { label: '', isInteger })
      .map(({ label }) => label)
      .join(' ');
  it('are round wherever the axis starts', () => expect(formatTicks(-0.1875, 0.4375)).toBe('−0.1 0 0.1 0.2 0.3 0.4'));
  it('are integers for a count', () => expect(formatTicks(0, 2.5, true)).toBe('0 1 2'));
  it('use one notation', () => expect(formatTicks(-1e-4, 1.6e-4)).toBe('−1e-4 −5e-5 0 5e-5 1e-4 1.5e-4'));
});

describe('a series sample', () => {
  const scale = { getPixelForValue: (value) => 100 * value, getValueForPixel: (pixel) => pixel / 100 };
  const sampleAtPixel = (shape: ChartSeries['shape'], pixel: number) =>
    sampleSeries({ label: '', tone: 'main', shape, x: [0, 1, 2, 3], y: [2, 4, null, 1] }, pixel, {
      x: scale,
      y: scale,
    });

  it('snaps to a point close by', () =>
    expect(sampleAtPixel('line', 97)).toEqual({ x: 1, y: 4, isInterpolated: false }));
  it('is marked as interpolated between points', () =>
    expect(sampleAtPixel('line', 25)).toEqual({ x: 0.25, y: 2.5, isInterpolated: true }));
  it('is constant on a step', () =>
    expect(sampleAtPixel('steps', 75)).toEqual({ x: 0.75, y: 2, isInterpolated: false }));
  it('is constant up to the start of the next step', () =>
    expect([99, 100].map((pixel) => sampleAtPixel('steps', pixel)?.y)).toEqual([2, 4]));
  it('covers the width of a bar', () => expect(sampleAtPixel('bars', 60)?.y).toBe(4));
  it('is null in a gap, past the end or between markers', () => {
    expect([sampleAtPixel('line', 150), sampleAtPixel('line', 400), sampleAtPixel('points', 50)]).toEqual([
      null,
      null,
      null,
    ]);
  });
});

it("a mark's label avoids the curves and other labels", () => {
  const scale = { getPixelForValue: (value) => value, getValueForPixel: (pixel) => pixel };
  const chartArea = { left: 0, right: 400, top: 0, bottom: 300 };
  const topSeries: ChartSeries = { label: '', tone: 'main', shape: 'line', x: [0, 200], y: [5, 5] };
  const marks = [100, 105, 350].map((value) => ({ axis: 'x' as const, value, label: 'prior' }));
  expect(computeLabelPositions(marks, [topSeries], { chartArea, scales: { x: scale, y: scale } })).toEqual([1, 0.1, 0]);
});
