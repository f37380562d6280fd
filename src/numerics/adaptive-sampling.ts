import { encloseFunction } from './enclosure';
import { countOperations } from './float-arithmetic';
import type { RealFunction } from './real-function';

/** A null `y` marks a gap in the line. */
export interface GraphPoint {
  x: number;
  y: number | null;
}

/** Bounds the number of cells times the number of operations in the formula. */
const MAX_WORK = 30_000;
const MAX_CELLS = 1500;

/**
 * Samples `f` on an increasing `grid`, subdividing each cell in which interval bounds allow `f`, below `maxY`, to leave
 * the range of its end values by more than `tolerance`. This resolves narrow minima, and leaves a gap at each jump.
 */
export function sampleGraph(f: RealFunction, grid: readonly number[], tolerance: number, maxY: number): GraphPoint[] {
  const evaluatePoint = (x: number): { x: number; y: number } => ({ x, y: f.evaluate(x) });
  const points = grid.map(evaluatePoint);
  const breaks: GraphPoint[] = [];
  const cells = points.slice(1).map((to, index) => [points[index], to]);
  const maxCells = grid.length + Math.min(MAX_CELLS, MAX_WORK / countOperations(f));
  for (const [index, [from, to]] of cells.entries()) {
    const { value, slope } = encloseFunction(f, from.x, to.x);
    const [low, high] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
    const mayJump = slope.lower === -Infinity && slope.upper === Infinity && high - low > tolerance;
    const mayDeviate = value.lower < low - tolerance || Math.min(value.upper, maxY) > high + tolerance;
    if (value.lower > maxY || !(mayJump || mayDeviate)) continue;
    const middle = evaluatePoint(from.x / 2 + to.x / 2);
    const isJumpLocated = !mayDeviate && to.x - from.x < 1e-4 * Math.abs(to.x);
    if (isJumpLocated || index > maxCells || middle.x <= from.x || middle.x >= to.x) {
      if (mayJump) breaks.push({ x: middle.x, y: null });
    } else {
      points.push(middle);
      cells.push([from, middle], [middle, to]);
    }
  }
  const finite = points.map(({ x, y }) => ({ x, y: Number.isFinite(y) ? y : null }));
  return [...breaks, ...finite].sort((a, b) => a.x - b.x);
}
