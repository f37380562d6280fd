import type { ChartAxis, Chart, HeatMap } from '../chart';
import { computeCellEdges } from './svg-scale';

/** The axis interval covered by row or column `index` of `cells`. */
export interface CellInterval {
  index: number;
  from: number;
  to: number;
}

/** The renderer-independent cell geometry and value range of a heat map. */
export class HeatMapGrid {
  /** Sorted by position, as is `rows`. */
  readonly columns: CellInterval[];
  readonly rows: CellInterval[];
  /** The distinct reasons for missing values, in order of first appearance. */
  readonly missingReasons: string[];
  /** Greater than `maxValue` if no cell has a value. */
  readonly minValue: number;
  readonly maxValue: number;

  constructor(
    readonly map: HeatMap,
    { x, y }: Pick<Chart, 'x' | 'y'>,
  ) {
    this.columns = computeCellIntervals(map.x, x);
    this.rows = computeCellIntervals(map.y, y);
    const cells = map.cells.flat();
    const values = cells.filter((cell) => typeof cell === 'number');
    this.missingReasons = [...new Set(cells.filter((cell) => typeof cell === 'string'))];
    this.minValue = values.reduce((a, b) => Math.min(a, b), Infinity);
    this.maxValue = values.reduce((a, b) => Math.max(a, b), -Infinity);
  }

  get extent(): Record<'x' | 'y', { min: number; max: number }> {
    const getRange = (intervals: CellInterval[]): { min: number; max: number } => ({
      min: intervals[0].from,
      max: intervals[intervals.length - 1].to,
    });
    return { x: getRange(this.columns), y: getRange(this.rows) };
  }

  /** Maps [`minValue`, `maxValue`] to a gradient position in [0, 1]. */
  normalizeValue(value: number): number {
    return (value - this.minValue) / (this.maxValue - this.minValue || 1);
  }

  findCell(x: number, y: number): { row: number; column: number } | null {
    const column = this.columns.find(({ from, to }) => from <= x && x <= to);
    const row = this.rows.find(({ from, to }) => from <= y && y <= to);
    return column && row ? { row: row.index, column: column.index } : null;
  }
}

/** `values` may be unsorted. */
function computeCellIntervals(values: number[], { logarithmic }: ChartAxis): CellInterval[] {
  const indices = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const centers = indices.map((index) => values[index]);
  const edges = computeCellEdges(centers, logarithmic);
  return indices.map((index, rank) => ({ index, from: edges[rank], to: edges[rank + 1] }));
}
