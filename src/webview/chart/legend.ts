import type { LegendItem } from 'chart.js';
import type { Chart, ChartSeries } from '../../present/chart';
import { PINNED_LABEL, PINNED_OPACITY } from './datasets';
import { createBandFills } from './fills';
import type { HeatMapLayer } from './heat-layer';
import { resolveColor, getTheme } from './theme';

/** Returns one item per distinct label among the series, the bands and the heat map's missing-value reasons. */
export function buildLegendItems(
  chart: Chart,
  hasPinned: boolean,
  heatLayer: HeatMapLayer | null,
  hiddenLabels: ReadonlySet<string>,
): LegendItem[] {
  const areaFills = [...createBandFills(chart.bands ?? []), ...(heatLayer?.missingValueFills ?? [])];
  const items = [
    ...chart.series.filter(({ y }) => y.some((value) => value !== null)).map(buildSeriesItem),
    ...areaFills.map(([label, fill]) => buildSwatchItem(label, fill)),
    ...(hasPinned ? [buildLineItem(PINNED_LABEL, resolveColor('muted', PINNED_OPACITY))] : []),
  ];
  return items
    .filter(({ text }, index) => text !== '' && items.findIndex((item) => item.text === text) === index)
    .map((item) => ({ ...item, hidden: hiddenLabels.has(item.text), fontColor: getTheme().text }));
}

function buildSeriesItem({ label, tone, shape, x }: ChartSeries): LegendItem {
  if (shape === 'bars') return buildSwatchItem(label, resolveColor(tone, 0.35));
  if (shape === 'points') {
    // A single point has an outline, as in the chart. Otherwise a background-colored border shrinks the large marker.
    const { text, background } = getTheme();
    const border = x.length === 1 ? { strokeStyle: text, lineWidth: 2 } : { strokeStyle: background, lineWidth: 6 };
    return { ...buildSwatchItem(label, resolveColor(tone)), pointStyle: 'circle', ...border };
  }
  return { ...buildLineItem(label, resolveColor(tone)), lineDash: shape === 'dashed' ? [3, 2] : [] };
}

function buildLineItem(text: string, strokeStyle: string): LegendItem {
  return { text, strokeStyle, lineWidth: 2, pointStyle: 'line' };
}

function buildSwatchItem(text: string, fillStyle: string | CanvasPattern): LegendItem {
  return { text, fillStyle, strokeStyle: resolveColor('muted', 0.5), lineWidth: 1, pointStyle: 'rect' };
}
