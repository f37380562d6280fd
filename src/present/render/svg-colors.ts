import { clamp } from '../../numerics/special';
import type { ColorRole } from '../chart';

export const TEXT_COLOR = '#1f2328';
export const GRID_COLOR = '#e4e7eb';

/** Neither hypothesis is red or green, since either may be the unfavorable one. */
const ROLE_COLORS = { h0: '#1a66c2', h1: '#c75b00', main: '#652d90', accent: '#2f8132', muted: '#70777f' };
/** Ordered from dark to light, so that it stays monotonic in grayscale. */
const GRADIENT = [
  [70, 33, 122],
  [53, 95, 157],
  [31, 145, 140],
  [92, 176, 64],
  [226, 190, 30],
];

/** Returns the color of `role` for a white background. */
export function getSvgColor(role: ColorRole): string {
  if (typeof role !== 'number') return ROLE_COLORS[role];
  const position = clamp(role, 0, 1) * (GRADIENT.length - 1);
  const [below, above] = [GRADIENT[Math.floor(position)], GRADIENT[Math.ceil(position)]];
  return `rgb(${below.map((level, channel) => Math.round(level + (position % 1) * (above[channel] - level))).join()})`;
}
