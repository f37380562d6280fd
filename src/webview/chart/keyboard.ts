import type { Chart as ChartJs } from 'chart.js';
import type { Point } from 'chartjs-plugin-zoom';
import { clamp } from '../../numerics/special';

export const KEY_HELP = 'Arrow keys read values, + and − zoom, Shift with arrows pans, and 0 resets the zoom.';

const ARROW_DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOM_FACTORS: Record<string, number | undefined> = { '+': 1.25, '=': 1.25, '-': 0.75 };
/** At most twice `SNAP_RADIUS_PX`, so that a step skips no data point. */
const CURSOR_STEP_PX = 8;
const PAN_STEP_PX = 40;

/** Zooms, pans or moves `cursor`. Returns the new cursor position, or null if the key is not handled. */
export function handleChartKey({ key, shiftKey }: KeyboardEvent, chartJs: ChartJs, cursor: Point | null): Point | null {
  const { left, right, top, bottom } = chartJs.chartArea;
  const origin = cursor ?? { x: (left + right) / 2, y: (top + bottom) / 2 };
  const [direction, zoom] = [ARROW_DIRECTIONS[key], ZOOM_FACTORS[key]];
  if (direction && !shiftKey) {
    const x = clamp(origin.x + CURSOR_STEP_PX * direction.x, left, right);
    return { x, y: clamp(origin.y + CURSOR_STEP_PX * direction.y, top, bottom) };
  }
  if (zoom) chartJs.zoom({ x: zoom, y: zoom, focalPoint: origin });
  if (direction) chartJs.pan({ x: -PAN_STEP_PX * direction.x, y: -PAN_STEP_PX * direction.y });
  return zoom || direction ? origin : null;
}
