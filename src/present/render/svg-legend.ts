import type { Chart } from '../chart';
import { renderTag, renderTextTag } from './markup';
import { drawSwatch } from './svg-series';

const LINE_HEIGHT = 18;
const SWATCH_WIDTH = 24;
const ENTRY_GAP = 14;

export interface LegendEntry {
  label: string;
  /** SVG markup that fits in 18 × 10 px. */
  swatch: string;
}

/** Returns the approximate width in pixels at a 12 px font size, since no font metrics are available. */
export function estimateTextWidth(text: string): number {
  return 6.5 * text.length;
}

/** Series and bands with the same label share an entry. */
export function buildLegendEntries({ series, bands = [] }: Chart): LegendEntry[] {
  const items = [...series, ...bands.map(({ label, tone }) => ({ label, tone, shape: 'bars' as const }))];
  return items
    .filter(({ label }, index) => label !== '' && items.findIndex((other) => other.label === label) === index)
    .map((item) => ({ label: item.label, swatch: drawSwatch(item) }));
}

/** Lays out `entries` from left to right, wrapping at `width`. */
export function drawLegend(entries: LegendEntry[], width: number): { markup: string; height: number } {
  let left = 0;
  let top = 0;
  const groups = entries.map(({ label, swatch }) => {
    const entryWidth = SWATCH_WIDTH + estimateTextWidth(label);
    if (left > 0 && left + entryWidth > width) [left, top] = [0, top + LINE_HEIGHT];
    const transform = `translate(${left} ${top})`;
    left += entryWidth + ENTRY_GAP;
    return renderTag('g', { transform }, swatch, renderTextTag('text', label, { x: SWATCH_WIDTH, y: 9 }));
  });
  return { markup: groups.join(''), height: entries.length > 0 ? top + LINE_HEIGHT : 0 };
}
