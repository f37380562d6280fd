import type { ChartDataset } from 'chart.js';
import type { ChartSeries } from '../../present/chart';
import { resolveColor, getTheme, applyOpacity } from './theme';

export const PINNED_LABEL = 'Pinned';
export const PINNED_OPACITY = 0.35;
const SHADE_OPACITY = 0.12;

const LINE_STYLE = { type: 'line', pointRadius: 0, borderWidth: 2, borderJoinStyle: 'round', order: 1 } as const;
const BAR_STYLE = { type: 'bar', grouped: false, borderWidth: 0, order: 2 } as const;
const SHAPE_STYLES: Record<ChartSeries['shape'], Partial<ChartDataset<'line'> | ChartDataset<'bar'>>> = {
  line: LINE_STYLE,
  dashed: { ...LINE_STYLE, borderWidth: 1.5, borderDash: [6, 4] },
  thin: { ...LINE_STYLE, borderWidth: 1 },
  steps: { ...LINE_STYLE, stepped: 'before' },
  points: { ...LINE_STYLE, showLine: false, pointRadius: 3, borderWidth: 0, order: 0 },
  bars: { ...BAR_STYLE, barThickness: 'flex', barPercentage: 1, categoryPercentage: 1 },
  stems: { ...BAR_STYLE, barThickness: 1.5 },
};

/** Stems get a second dataset of point markers, so that overlapping stems stay visible. */
export function buildDatasets(series: ChartSeries, isPinned: boolean): ChartDataset[] {
  const dataset = buildDataset(series, isPinned);
  return series.shape === 'stems' ? [dataset, buildDataset({ ...series, shape: 'points' }, isPinned)] : [dataset];
}

function buildDataset({ label, tone, shape, shade, x, y }: ChartSeries, isPinned: boolean): ChartDataset {
  const opacity = isPinned ? PINNED_OPACITY : 1;
  return {
    ...SHAPE_STYLES[shape],
    label: isPinned ? PINNED_LABEL : label,
    data: x.map((value, index) => ({ x: value, y: y[index] })),
    borderColor: resolveColor(tone, opacity),
    backgroundColor: resolveColor(tone, shape === 'bars' ? 0.35 * opacity : opacity),
    ...(shape === 'points' &&
      x.length === 1 && { pointRadius: 6, borderWidth: 2, borderColor: applyOpacity(getTheme().text, opacity) }),
    ...(shade &&
      !isPinned && { fill: shade === 'above' ? 'end' : 'start', backgroundColor: resolveColor(tone, SHADE_OPACITY) }),
    ...(isPinned && { order: 3 }),
  } as ChartDataset;
}
