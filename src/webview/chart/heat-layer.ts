import type { Chart as ChartJs } from 'chart.js';
import { clipArea, toFont, unclipArea } from 'chart.js/helpers';
import { formatNumber } from '../../numerics/format';
import type { HeatMapGrid, CellInterval } from '../../present/render/heat-map-grid';
import { createHatchPattern } from './fills';
import { resolveColor, getTheme } from './theme';
import { computeAxisDigits } from './ticks';

export const COLOR_BAR_MARGIN_PX = 92;
const COLOR_BAR_WIDTH_PX = 10;
const COLOR_LEVELS = 64;

/** Draws a heat map behind a chart's datasets, with its color bar. */
export class HeatMapLayer {
  /** The fill for each reason that a cell has no value. */
  readonly missingValueFills: Map<string, CanvasPattern>;

  constructor(readonly grid: HeatMapGrid) {
    const [foreground, background] = [resolveColor('muted', 0.6), getTheme().background];
    this.missingValueFills = new Map(
      grid.missingReasons.map((reason, index) => [reason, createHatchPattern(index, foreground, background)]),
    );
  }

  draw(chartJs: ChartJs): void {
    const { ctx, scales, chartArea } = chartJs;
    const palette = Array.from({ length: COLOR_LEVELS + 1 }, (_, level) => resolveColor(level / COLOR_LEVELS));
    const getCellColor = (value: number): string => palette[Math.round(COLOR_LEVELS * this.grid.normalizeValue(value))];
    // Rounded to integer pixels, to avoid seams between the cells.
    const toPixelRange = (axis: string, { from, to }: CellInterval): number[] =>
      [from, to].map((value) => Math.round(scales[axis].getPixelForValue(value)));
    const columnPixels = this.grid.columns.map((column) => toPixelRange('x', column));
    clipArea(ctx, chartArea);
    for (const row of this.grid.rows) {
      const [bottom, top] = toPixelRange('y', row);
      columnPixels.forEach(([left, right], position) => {
        const cell = this.grid.map.cells[row.index][this.grid.columns[position].index];
        ctx.fillStyle =
          typeof cell === 'number' ? getCellColor(cell) : (this.missingValueFills.get(cell) as CanvasPattern);
        ctx.fillRect(left, top, right - left, bottom - top);
      });
    }
    unclipArea(ctx);
    if (this.grid.minValue <= this.grid.maxValue) this.drawColorBar(chartJs);
  }

  private drawColorBar({ ctx, chartArea: { right, top, bottom, height }, width }: ChartJs): void {
    const { minValue, maxValue, map } = this.grid;
    const { gradient, text, fontFamily } = getTheme();
    const left = right + 8;
    const fill = ctx.createLinearGradient(0, bottom, 0, top);
    gradient.forEach((color, stop) => fill.addColorStop(stop / (gradient.length - 1), color));
    ctx.save();
    ctx.fillStyle = fill;
    ctx.fillRect(left, top, COLOR_BAR_WIDTH_PX, height);
    const font = toFont({ family: fontFamily }).string;
    Object.assign(ctx, { fillStyle: text, font, textAlign: 'left', textBaseline: 'middle' });
    for (const fraction of [0, 0.5, 1]) {
      const label = formatNumber(
        minValue + fraction * (maxValue - minValue),
        computeAxisDigits(minValue, maxValue) - 1,
      );
      ctx.fillText(label, left + COLOR_BAR_WIDTH_PX + 4, bottom - 6 - fraction * (height - 12), 52);
    }
    ctx.translate(width - 8, top + height / 2);
    ctx.rotate(Math.PI / 2);
    ctx.textAlign = 'center';
    ctx.fillText(map.label, 0, 0, height);
    ctx.restore();
  }
}
