import type { ChartSeries } from '../chart';
import { roundCoordinate, renderTag } from './markup';
import { getSvgColor } from './svg-colors';
import { computeCellEdges, type PlotFrame } from './svg-scale';

const STROKE_ONLY = { fill: 'none', 'stroke-linejoin': 'round' };
const STYLES: Record<ChartSeries['shape'], Record<string, string | number>> = {
  line: { ...STROKE_ONLY, 'stroke-width': 2 },
  dashed: { ...STROKE_ONLY, 'stroke-width': 1.5, 'stroke-dasharray': '6 4' },
  thin: { ...STROKE_ONLY, 'stroke-width': 1 },
  steps: { ...STROKE_ONLY, 'stroke-width': 2 },
  // A point is a zero-length stroke with round caps.
  points: { ...STROKE_ONLY, 'stroke-width': 7, 'stroke-linecap': 'round' },
  bars: { 'fill-opacity': 0.35, 'stroke-width': 0 },
  stems: { ...STROKE_ONLY, 'stroke-width': 2 },
};
/** Legend swatch paths, within 18 × 10 px. */
const SWATCHES: Partial<Record<ChartSeries['shape'], string>> = {
  points: 'M9 5h0',
  bars: 'M0 0h18v10H0z',
  stems: 'M9 0v10',
};

/** Stems also get point markers, so that overlapping stems stay visible. */
export function drawSeries(series: ChartSeries, frame: PlotFrame): string {
  const markers = series.shape === 'stems' ? drawSeries({ ...series, shape: 'points' }, frame) : '';
  return drawPath(series, buildPathData(series, frame)) + markers;
}

/** Fills the area between each unbroken segment of `series` and the top or bottom of the frame. */
export function drawShade(series: ChartSeries, frame: PlotFrame): string {
  if (!series.shade) return '';
  const edge = series.shade === 'above' ? 0 : frame.height;
  const closed = buildPathData(series, frame).replace(/M(\S+) [^M]*/g, `$&V${edge}H$1z`);
  return renderTag('path', { d: closed, fill: getSvgColor(series.tone), 'fill-opacity': 0.1 });
}

export function drawSwatch(series: Pick<ChartSeries, 'tone' | 'shape'>): string {
  return drawPath(series, SWATCHES[series.shape] ?? 'M0 5h18');
}

function drawPath({ tone, shape }: Pick<ChartSeries, 'tone' | 'shape'>, pathData: string): string {
  return renderTag('path', { d: pathData, stroke: getSvgColor(tone), fill: getSvgColor(tone), ...STYLES[shape] });
}

function buildPathData({ shape, x, y }: ChartSeries, frame: PlotFrame): string {
  const edges = shape === 'bars' ? computeCellEdges(x).map((edge) => roundCoordinate(frame.toPixelX(edge))) : [];
  const baseline = roundCoordinate(frame.toPixelY(0));
  const isDrawn = (index: number): boolean => frame.xScale.isPlottable(x[index]) && frame.yScale.isPlottable(y[index]);
  const commands = x.map((value, index) => {
    const left = roundCoordinate(frame.toPixelX(value));
    const isConnected = isDrawn(index - 1);
    if (!isDrawn(index)) return shape === 'steps' && isConnected ? `H${left}` : '';
    const top = roundCoordinate(frame.toPixelY(y[index] as number));
    if (shape === 'points') return `M${left} ${top}h0`;
    if (shape === 'stems') return `M${left} ${baseline}V${top}`;
    if (shape === 'bars') return `M${edges[index]} ${baseline}V${top}H${edges[index + 1]}V${baseline}z`;
    if (!isConnected) return `M${left} ${top}`;
    return shape === 'steps' ? `H${left}V${top}` : `L${left} ${top}`;
  });
  return commands.join('');
}
