import type { ChartOptions, LegendItem, Scale, ScaleOptions, Tick } from 'chart.js';
import type { ChartAxis, Chart } from '../../present/chart';
import { buildAnnotations } from './annotations';
import { COLOR_BAR_MARGIN_PX } from './heat-layer';
import { getTheme } from './theme';
import { computeAxisTicks } from './ticks';

export interface PlotConfig {
  chart: Chart;
  /** The visible axis ranges, or null for automatic scaling. */
  ranges: Record<'x' | 'y', { min: number; max: number }> | null;
  legend: LegendItem[];
  onLegendClick(label: string): void;
  onZoom(): void;
}

export function buildChartOptions({ chart, ranges, legend, onLegendClick, onZoom }: PlotConfig): ChartOptions {
  const hasZeroBaseline = chart.series.some(({ shape }) => shape === 'bars' || shape === 'stems');
  // Pads the y axis, so that the shaded region outside an extreme limit stays visible.
  const grace = chart.series.some(({ shade }) => shade) ? '8%' : 0;
  return {
    animation: false,
    maintainAspectRatio: false,
    layout: { padding: { top: 4, right: chart.heatMap ? COLOR_BAR_MARGIN_PX : 4 } },
    // `ChartTooltip` tracks the pointer without a redraw, so Chart.js hit testing is disabled.
    hover: { mode: undefined },
    scales: {
      x: { ...buildScaleOptions(chart.x), bounds: 'data', beginAtZero: false, ...ranges?.x },
      y: { ...buildScaleOptions(chart.y), beginAtZero: hasZeroBaseline && !chart.y.logarithmic, grace, ...ranges?.y },
    },
    plugins: {
      legend: {
        display: legend.some(({ text }) => !chart.y.label.startsWith(text)) || legend.length > 1,
        position: 'bottom',
        labels: { generateLabels: () => legend, usePointStyle: true, boxHeight: 10, padding: 12 },
        onClick: (_event, item) => onLegendClick(item.text),
      },
      filler: { drawTime: 'beforeDatasetsDraw' },
      annotation: { annotations: buildAnnotations(chart) },
      zoom: {
        // The wheel without a modifier key scrolls the page.
        zoom: { drag: { enabled: true, threshold: 8 }, wheel: { enabled: true, modifierKey: 'ctrl' }, onZoom },
        pan: { enabled: true, modifierKey: 'shift', onPan: onZoom },
      },
    },
  } as ChartOptions;
}

/** An axis fits about 36 characters, so a longer `label` is split at a space near its middle. */
function wrapAxisLabel(label: string): string[] {
  const breakIndex = label.indexOf(' ', label.length / 2 - 3);
  return label.length <= 36 || breakIndex < 0 ? [label] : [label.slice(0, breakIndex), label.slice(breakIndex + 1)];
}

function buildScaleOptions(axis: ChartAxis): ScaleOptions {
  const { label, logarithmic, min, max } = axis;
  const { text, grid, palette } = getTheme();
  return {
    type: logarithmic ? 'logarithmic' : 'linear',
    min,
    max,
    offset: false,
    title: { display: true, text: wrapAxisLabel(label), color: text },
    grid: { color: grid, offset: false, tickLength: 5 },
    border: { color: palette.muted },
    afterBuildTicks: (scale: Scale) => (scale.ticks = computeAxisTicks(scale.min, scale.max, axis)),
    ticks: {
      color: palette.muted,
      maxRotation: 0,
      autoSkipPadding: 2,
      major: { enabled: false },
      callback: (_value: number | string, index: number, ticks: Tick[]) => ticks[index].label,
    },
  } as ScaleOptions;
}
