import type { ChartBand, Chart, ReferenceLine } from '../chart';
import { renderTag, renderTextTag } from './markup';
import { getSvgColor, GRID_COLOR, TEXT_COLOR } from './svg-colors';
import { COLOR_BAR_WIDTH, SvgHeatMap } from './svg-heat-map';
import { drawLegend, buildLegendEntries, estimateTextWidth } from './svg-legend';
import { computeCellEdges, createPlotFrame, AxisScale, type PlotFrame } from './svg-scale';
import { drawSeries, drawShade } from './svg-series';

const DEFAULT_WIDTH = 680;
const FRAME_HEIGHT = 250;
const TOP_MARGIN = 10;
/** Space for the x axis's ticks and label. */
const BOTTOM_MARGIN = 46;
/** Fraction of the y range added as padding, so that the labels of vertical reference lines clear the curves. */
const LABEL_PADDING = 0.18;
const FONT = { 'font-family': 'sans-serif', 'font-size': 12, fill: TEXT_COLOR };
/** Keeps a label readable where it crosses a curve. */
const TEXT_OUTLINE = { stroke: '#fff', 'stroke-width': 3, 'stroke-linejoin': 'round', 'paint-order': 'stroke' };

/** Returns one SVG element with no scripts, ids or external resources, for inline use or as a file. */
export function renderChartSvg(chart: Chart, { width = DEFAULT_WIDTH, description = '' } = {}): string {
  const { series, bands = [], marks = [], heatMap } = chart;
  const svgHeatMap = heatMap && new SvgHeatMap(heatMap, chart);
  const { xScale, yScale } = createScales(chart, svgHeatMap);
  const left = 32 + Math.max(0, ...yScale.getTicks().map(({ label }) => estimateTextWidth(label)));
  const frame = createPlotFrame(xScale, yScale, width - left - (svgHeatMap ? COLOR_BAR_WIDTH : 24), FRAME_HEIGHT);
  const legend = drawLegend([...buildLegendEntries(chart), ...(svgHeatMap?.legend ?? [])], width - left);
  const height = TOP_MARGIN + FRAME_HEIGHT + BOTTOM_MARGIN + legend.height;
  // A nested svg element clips its children.
  const clipped = renderTag(
    'svg',
    { width: frame.width, height: frame.height },
    svgHeatMap?.drawCells(frame) ?? '',
    ...bands.map((band) => drawBand(band, frame)),
    ...series.map((curve) => drawShade(curve, frame)),
    ...series.map((curve) => drawSeries(curve, frame)),
    ...drawReferenceLines(marks, frame),
  );
  const size = { viewBox: `0 0 ${width} ${height}`, width, height };
  return renderTag(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', ...size, role: 'img', ...FONT },
    renderTextTag('title', chart.title),
    description && renderTextTag('desc', description),
    renderTag('rect', { width, height, fill: '#fff' }),
    renderTag(
      'g',
      { transform: `translate(${left} ${TOP_MARGIN})` },
      ...drawAxes(chart, frame, left),
      clipped,
      svgHeatMap?.drawColorBar(frame) ?? '',
      renderTag('g', { transform: `translate(0 ${FRAME_HEIGHT + BOTTOM_MARGIN})` }, legend.markup),
    ),
  );
}

function createScales(chart: Chart, svgHeatMap?: SvgHeatMap): Pick<PlotFrame, 'xScale' | 'yScale'> {
  const { x, y, series, marks = [], bands = [] } = chart;
  if (svgHeatMap) {
    const { extent } = svgHeatMap;
    return { xScale: new AxisScale({ ...x, ...extent.x }, [], 0), yScale: new AxisScale({ ...y, ...extent.y }, [], 0) };
  }
  const getMarks = (axis: ReferenceLine['axis']): number[] =>
    marks.flatMap((mark) => (mark.axis === axis ? [mark.value] : []));
  const xValues = series.flatMap((curve) => (curve.shape === 'bars' ? computeCellEdges(curve.x) : curve.x));
  const yValues = series.flatMap((curve) => curve.y).filter((value) => value !== null);
  const baseline = series.some(({ shape }) => shape === 'bars' || shape === 'stems') ? [0] : [];
  const bandEdges = xValues.length > 0 ? [] : bands.flatMap(({ from, to }) => [from, to]);
  const yMargin = getMarks('x').length > 0 ? LABEL_PADDING : 0.05;
  return {
    xScale: new AxisScale(x, [...xValues, ...getMarks('x'), ...bandEdges], 0.01),
    yScale: new AxisScale(y, [...yValues, ...getMarks('y'), ...baseline], yMargin),
  };
}

function drawAxes({ x, y }: Chart, frame: PlotFrame, left: number): string[] {
  const { width, height } = frame;
  const [xTicks, yTicks] = [frame.xScale.getTicks(), frame.yScale.getTicks()];
  const overlaps = xTicks.some(({ label }) => estimateTextWidth(label) + 8 > width / xTicks.length);
  const centered = { 'text-anchor': 'middle' };
  return [
    ...xTicks.flatMap(({ value, label }, index) => [
      renderTag('line', { x1: frame.toPixelX(value), x2: frame.toPixelX(value), y2: height, stroke: GRID_COLOR }),
      overlaps && index % 2 === 1
        ? ''
        : renderTextTag('text', label, { x: frame.toPixelX(value), y: height + 16, ...centered }),
    ]),
    ...yTicks.flatMap(({ value, label }) => [
      renderTag('line', { y1: frame.toPixelY(value), y2: frame.toPixelY(value), x2: width, stroke: GRID_COLOR }),
      renderTextTag('text', label, { x: -6, y: frame.toPixelY(value) + 4, 'text-anchor': 'end' }),
    ]),
    renderTag('path', { d: `M0 0V${height}H${width}`, fill: 'none', stroke: getSvgColor('muted') }),
    renderTextTag('text', x.label, { x: width / 2, y: height + 34, ...centered }),
    renderTextTag('text', y.label, { transform: `translate(${14 - left} ${height / 2}) rotate(-90)`, ...centered }),
  ];
}

function drawBand({ from, to, tone }: ChartBand, frame: PlotFrame): string {
  const x = frame.toPixelX(from);
  // A band is at least 1 px wide.
  const width = Math.max(frame.toPixelX(to) - x, 1);
  return renderTag('rect', { x, width, height: frame.height, fill: getSvgColor(tone), 'fill-opacity': 0.14 });
}

/** To avoid overlap, labels of nearby vertical lines are staggered, and those of horizontal lines alternate ends. */
function drawReferenceLines(marks: ReferenceLine[], frame: PlotFrame): string[] {
  const { width, height } = frame;
  const dotted = { stroke: getSvgColor('muted'), 'stroke-dasharray': '2 3' };
  const locateMarks = (axis: ReferenceLine['axis'], size: number): { position: number; label: string }[] =>
    marks
      .filter((mark) => mark.axis === axis)
      .map(({ value, label }) => ({ position: (axis === 'x' ? frame.toPixelX : frame.toPixelY)(value), label }))
      .filter(({ position }) => position >= 0 && position <= size)
      .sort((first, second) => first.position - second.position);
  const [vertical, horizontal] = [locateMarks('x', width), locateMarks('y', height)];
  return [
    ...vertical.map(({ position }) => renderTag('line', { x1: position, x2: position, y2: height, ...dotted })),
    ...horizontal.map(({ position }) => renderTag('line', { y1: position, y2: position, x2: width, ...dotted })),
    ...vertical.map(({ position, label }, index) => {
      const overlapCount = vertical
        .slice(0, index)
        .filter((other) => position - other.position < estimateTextWidth(other.label + label)).length;
      const fitsOnRight = position + estimateTextWidth(label) + 4 < width;
      const anchor = { x: fitsOnRight ? position + 4 : position - 4, 'text-anchor': fitsOnRight ? 'start' : 'end' };
      return renderTextTag('text', label, { ...anchor, y: 13 + 15 * (overlapCount % 4), ...TEXT_OUTLINE });
    }),
    ...horizontal.map(({ position, label }, index) => {
      const anchor = index % 2 === 1 ? { x: 4, 'text-anchor': 'start' } : { x: width - 4, 'text-anchor': 'end' };
      const y = position < 16 ? position + 14 : position - 5;
      return renderTextTag('text', label, { ...anchor, y, ...TEXT_OUTLINE });
    }),
  ];
}
