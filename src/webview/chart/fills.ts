import type { ChartBand, ColorRole } from '../../present/chart';
import { resolveColor } from './theme';

const TILE_SIZE_PX = 8;
/** SVG path data of each pattern's tile. */
const HATCH_PATHS = ['M0 8 8 0', 'M0 0 8 8M0 8 8 0', 'M0 4h8', 'M4 0v8', 'M0 0 8 8', 'M3 4h2'];
const BAND_OPACITY = 0.14;

/** Returns the hatch pattern `patternIndex` (cyclic), to distinguish areas of the same color. */
export function createHatchPattern(patternIndex: number, foreground: string, background: string): CanvasPattern {
  const tile = new OffscreenCanvas(TILE_SIZE_PX, TILE_SIZE_PX);
  const context = tile.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, TILE_SIZE_PX, TILE_SIZE_PX);
  context.strokeStyle = foreground;
  context.stroke(new Path2D(HATCH_PATHS[patternIndex % HATCH_PATHS.length]));
  return context.createPattern(tile, 'repeat') as CanvasPattern;
}

/** Returns the fill of each band label: solid for the first label of a color, hatched for the others. */
export function createBandFills(bands: readonly ChartBand[]): Map<string, string | CanvasPattern> {
  const fills = new Map<string, string | CanvasPattern>();
  const labelCounts = new Map<ColorRole, number>();
  for (const [label, tone] of new Map(bands.map(({ label, tone }) => [label, tone]))) {
    const [count, solidFill] = [labelCounts.get(tone) ?? 0, resolveColor(tone, BAND_OPACITY)];
    fills.set(label, count === 0 ? solidFill : createHatchPattern(count - 1, resolveColor(tone, 0.4), solidFill));
    labelCounts.set(tone, count + 1);
  }
  return fills;
}
