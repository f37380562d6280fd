import type { Chart as ChartJs, Scale } from 'chart.js';
import type { Point } from 'chartjs-plugin-zoom';
import { formatNumber } from '../../numerics/format';
import { clamp } from '../../numerics/special';
import type { Chart, ChartSeries } from '../../present/chart';
import { createElement } from '../dom';
import type { HeatMapLayer } from './heat-layer';
import { isOneDimensional, sampleSeries, type SeriesSample } from './series-sampling';
import { resolveColor } from './theme';
import { computeAxisDigits } from './ticks';

const MAX_SERIES_ROWS = 8;
const POINTER_OFFSET_PX = 12;

interface TooltipContext {
  chartJs: ChartJs;
  chart: Chart;
  series: ChartSeries[];
  heatLayer: HeatMapLayer | null;
}

/** A DOM element rather than canvas content, so that screen readers can announce it. */
export class ChartTooltip {
  private readonly cursor = createElement('div', { class: 'cursor' });
  private readonly tooltip = createElement('div', { class: 'tooltip', role: 'status' });
  readonly root = createElement('div', { hidden: '' }, this.cursor, this.tooltip);

  hide(): void {
    this.root.hidden = true;
  }

  show(context: TooltipContext, point: Point): void {
    const { chartJs, heatLayer } = context;
    const createRows = heatLayer ? createCellRows : createSeriesRows;
    const rows = chartJs.isPointInArea(point) ? createRows(context, point) : [];
    this.root.hidden = rows.length === 0;
    this.tooltip.replaceChildren(...rows);
    const { top, height } = heatLayer ? { top: point.y - 4, height: 8 } : chartJs.chartArea;
    Object.assign(this.cursor.style, { left: `${point.x}px`, top: `${top}px`, height: `${height}px` });
    const { style, offsetWidth } = this.tooltip;
    const left = point.x > chartJs.width / 2 ? point.x - POINTER_OFFSET_PX - offsetWidth : point.x + POINTER_OFFSET_PX;
    style.left = `${clamp(left, 0, Math.max(chartJs.width - offsetWidth, 0))}px`;
    style.top = `${clamp(point.y + POINTER_OFFSET_PX, 0, Math.max(chartJs.height - this.tooltip.offsetHeight, 0))}px`;
  }
}

function createCellRows({ chartJs: { scales }, chart, heatLayer }: TooltipContext, point: Point): HTMLElement[] {
  const [pointerX, pointerY] = [scales.x.getValueForPixel(point.x), scales.y.getValueForPixel(point.y)];
  const position = heatLayer?.grid.findCell(pointerX as number, pointerY as number);
  if (!heatLayer || !position) return [];
  const { x, y, cells, label } = heatLayer.grid.map;
  const cell = cells[position.row][position.column];
  return [
    createRow(chart.x.label, formatAxisValue(x[position.column], scales.x)),
    createRow(chart.y.label, formatAxisValue(y[position.row], scales.y)),
    createRow(label, typeof cell === 'number' ? formatNumber(cell) : cell),
  ];
}

/** Samples every series at the x of the one nearest to `point`, so that all rows refer to the same x. */
function createSeriesRows({ chartJs: { scales }, chart, series }: TooltipContext, point: Point): HTMLElement[] {
  const sampleAllSeries = (pixel: number): (SeriesSample & { curve: ChartSeries; distance: number })[] =>
    series
      .flatMap((curve) => {
        const sample = sampleSeries(curve, pixel, { x: scales.x, y: scales.y });
        return sample ? [{ curve, ...sample, distance: Math.abs(scales.y.getPixelForValue(sample.y) - point.y) }] : [];
      })
      .sort((a, b) => a.distance - b.distance);
  const nearestX = sampleAllSeries(point.x)[0]?.x ?? (scales.x.getValueForPixel(point.x) as number);
  const x = chart.x.isInteger ? Math.round(nearestX) : nearestX;
  const samples = sampleAllSeries(scales.x.getPixelForValue(x))
    .filter(({ curve }, index, all) => all.findIndex((entry) => entry.curve.label === curve.label) === index)
    .slice(0, MAX_SERIES_ROWS)
    .sort((a, b) => b.y - a.y);
  const bands = (chart.bands ?? []).filter(({ from, to }) => from <= x && x <= to);
  const xText = formatAxisValue(x, scales.x);
  return [
    createRow(chart.x.label, xText),
    ...samples.map(({ curve, y, isInterpolated, x: sampleX }) => {
      const value = isOneDimensional(chart) ? '' : `${isInterpolated ? '≈ ' : ''}${formatAxisValue(y, scales.y)}`;
      const sampleXText = formatAxisValue(sampleX, scales.x);
      const xSuffix = sampleXText === xText ? '' : ` at ${sampleXText}`;
      return createRow(curve.label || chart.y.label, value + xSuffix, resolveColor(curve.tone));
    }),
    ...bands.map(({ label, tone }) => createRow(label, '', resolveColor(tone, 0.4))),
  ];
}

function formatAxisValue(value: number, { min, max }: Scale): string {
  return formatNumber(value, computeAxisDigits(min, max));
}

function createRow(label: string, value: string, color?: string): HTMLElement {
  const swatch = createElement('i');
  swatch.style.background = color ?? '';
  const cells = [createElement('span', {}, label), ' ', createElement('b', {}, value)];
  return createElement('div', {}, color ? swatch : undefined, cells);
}
