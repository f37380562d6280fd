import { formatNumber } from '../../numerics/format';
import { HeatMapGrid } from './heat-map-grid';
import { renderTag, renderTextTag } from './markup';
import { getSvgColor } from './svg-colors';
import type { LegendEntry } from './svg-legend';
import type { PlotFrame } from './svg-scale';

export const COLOR_BAR_WIDTH = 96;
const GRADIENT_STEPS = 48;
/** One color for each reason for a missing value. None is on the gradient. */
const MISSING_COLORS = ['#d9dce1', '#f3d9d4', '#a3a9b1', '#efe4c8', '#70777f', '#e3d7f0'];

/** Draws a heat map's cells, color bar and legend entries. */
export class SvgHeatMap extends HeatMapGrid {
  get legend(): LegendEntry[] {
    return this.missingReasons.map((label) => ({
      label,
      swatch: renderTag('rect', { width: 18, height: 10, fill: this.getFill(label) }),
    }));
  }

  /** Merges adjacent cells of one color in a row into one rectangle. */
  drawCells(frame: PlotFrame): string {
    const { columns, rows, map } = this;
    const xEdges = [...columns.map(({ from }) => from), this.extent.x.max].map(frame.toPixelX);
    const rectangles = rows.flatMap((row) => {
      const [bottom, top] = [frame.toPixelY(row.from), frame.toPixelY(row.to)];
      const fills = columns.map((column) => this.getFill(map.cells[row.index][column.index]));
      const runStarts = fills.flatMap((fill, index) => (fill === fills[index - 1] ? [] : [index]));
      return runStarts.map((index, run) => {
        const width = xEdges[runStarts[run + 1] ?? fills.length] - xEdges[index];
        // Cells overlap by 0.5 px to hide the seams between them.
        const size = { width: width + 0.5, height: bottom - top + 0.5 };
        return renderTag('rect', { x: xEdges[index], y: top, ...size, fill: fills[index] });
      });
    });
    return renderTag('g', { 'shape-rendering': 'crispEdges' }, rectangles.join(''));
  }

  drawColorBar({ width, height }: PlotFrame): string {
    const { minValue, maxValue } = this;
    if (minValue > maxValue) return '';
    const step = height / (GRADIENT_STEPS + 1);
    const swatches = Array.from({ length: GRADIENT_STEPS + 1 }, (_, level) => {
      const fill = getSvgColor(level / GRADIENT_STEPS);
      return renderTag('rect', { x: width + 10, y: height - (level + 1) * step, width: 10, height: step + 0.5, fill });
    });
    const labels = [minValue, (minValue + maxValue) / 2, maxValue].map((value, index) =>
      renderTextTag('text', formatNumber(value), { x: width + 24, y: height - (index * (height - 10)) / 2 }),
    );
    const transform = `translate(${width + COLOR_BAR_WIDTH - 14} ${height / 2}) rotate(90)`;
    const title = renderTextTag('text', this.map.label, { transform, 'text-anchor': 'middle' });
    return [...swatches, ...labels, title].join('');
  }

  private getFill(cell: number | string): string {
    if (typeof cell === 'string') return MISSING_COLORS[this.missingReasons.indexOf(cell) % MISSING_COLORS.length];
    return getSvgColor(Math.round(GRADIENT_STEPS * this.normalizeValue(cell)) / GRADIENT_STEPS);
  }
}
