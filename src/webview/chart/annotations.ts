import type { Chart as ChartJs } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { ChartBand, Chart, ReferenceLine } from '../../present/chart';
import { createBandFills } from './fills';
import { computeLabelPositions } from './label-layout';
import { resolveColor, getTheme, applyOpacity } from './theme';

export function buildAnnotations({ bands = [], marks = [], series }: Chart): AnnotationOptions[] {
  const fills = createBandFills(bands);
  // A label's position depends only on the preceding marks.
  const getLabelPosition = (count: number, { chartArea, scales: { x, y } }: ChartJs): string =>
    `${100 * computeLabelPositions(marks.slice(0, count), series, { chartArea, scales: { x, y } })[count - 1]}%`;
  return [
    ...bands.map((band) => buildBandBox(band, fills.get(band.label))),
    ...marks.map((mark, index) => buildMarkLine(mark, (chartJs) => getLabelPosition(index + 1, chartJs))),
  ];
}

function buildBandBox({ from, to, tone }: ChartBand, backgroundColor?: string | CanvasPattern): AnnotationOptions {
  return {
    type: 'box',
    xMin: from,
    xMax: to,
    backgroundColor,
    // A zero-width band is drawn as a line, wide enough to be visible on an axis.
    borderWidth: from === to ? 5 : 0,
    borderColor: resolveColor(tone, 0.6),
    drawTime: 'beforeDatasetsDraw',
    adjustScaleRange: false,
  };
}

function buildMarkLine(mark: ReferenceLine, getPosition: (chartJs: ChartJs) => string): AnnotationOptions {
  const { axis, value, label } = mark;
  const { text, background } = getTheme();
  return {
    type: 'line',
    scaleID: axis,
    value,
    borderColor: resolveColor('muted'),
    borderWidth: 1,
    borderDash: [2, 3],
    display: ({ chart }) =>
      !chart.isZoomedOrPanned() || (chart.scales[axis].min <= value && value <= chart.scales[axis].max),
    label: {
      position: ({ chart }) => getPosition(chart),
      display: label !== '',
      content: label,
      color: text,
      backgroundColor: applyOpacity(background, 0.8),
      padding: 2,
      font: { weight: 'normal' },
    },
  } as AnnotationOptions;
}
