import type { Results, Solution } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import type { Spec, SweepAxis } from '../../spec/spec';
import { type Chart, type ChartAxis, type ChartSeries, type ColorRole, createSeries, type YValues } from '../chart';
import { type ResultField, listResultFields } from '../fields';
import { withUnit } from '../text-format';
import type { Section } from '../summary';
import { createTerminology } from '../terminology';
import { buildStateBands } from './sweep-states';
import { buildOverlayCharts } from './sweep-overlays';

/** Sweeps of at most this many values also get overlays, with one curve per value. */
const MAX_OVERLAY_VALUES = 12;

export interface SampledSweepAxis extends Pick<SweepAxis, 'name' | 'scale'> {
  /** In increasing order. */
  values: number[];
  isDownsampled: boolean;
}

interface SweepPoint {
  values: number[];
  results: Results | null;
  /** See `getDegenerateState`. */
  state: string | null;
  error: string | null;
}

interface SweepData {
  spec: Spec;
  axes: SampledSweepAxis[];
  /** The last axis changes fastest. */
  points: SweepPoint[];
  field: ResultField;
  solvePoint(values: readonly number[]): Solution | string;
}

const SECONDARY_CHARTS = [
  { id: 'thresholds', title: 'Thresholds', label: 'Chance of H1', paths: ['thresholds.lower', 'thresholds.upper'] },
  { id: 'errors', title: 'Errors and power', label: 'Chance', paths: ['h0.errorProbability', 'h1.errorProbability'] },
];

export function buildSweepSection(sweep: SweepData): Section {
  const { axes, points } = sweep;
  const failed = points.find(({ error }) => error !== null);
  const formatPoint = (values: number[]): string =>
    axes.map(({ name }, axis) => `${name} = ${formatNumber(values[axis])}`).join(', ');
  return {
    id: 'sweep',
    title: `Sweep over ${axes.map(({ name }) => name).join(' and ')}`,
    paragraphs: [
      ...(axes.some(({ isDownsampled }) => isDownsampled)
        ? [`The charts show ${points.length} evenly chosen points; seqtest sweep gives them all.`]
        : []),
      ...(failed ? [`Some points have an error. At ${formatPoint(failed.values)}: ${failed.error}`] : []),
    ],
    tables: [],
    charts: axes.length === 1 ? buildLineCharts(sweep) : [buildHeatMapChart(sweep)],
  };
}

function readFiniteValue(field: ResultField, { results }: SweepPoint): number | null {
  const value = results && field.read(results);
  return value !== null && Number.isFinite(value) ? value : null;
}

function toChartAxis({ name, scale }: SampledSweepAxis): ChartAxis {
  return { label: name, logarithmic: scale === 'log' };
}

/** Returns the properties that identify the chart of `field`. */
function getChartHeader({ path, label, explanation }: ResultField): Pick<Chart, 'id' | 'title' | 'caption'> {
  return { id: `sweep-${path}`, title: label, caption: explanation };
}

function buildLineCharts({ axes: [axis], points, field, spec, solvePoint }: SweepData): Chart[] {
  const terms = createTerminology(spec);
  const hasFewValues = axis.values.length <= MAX_OVERLAY_VALUES;
  const plotColumn = (label: string, color: ColorRole, y: YValues, isDashed = false): ChartSeries[] => {
    const line = createSeries(label, color, isDashed ? 'dashed' : 'line', axis.values, y);
    return hasFewValues ? [line, { ...line, shape: 'points' }] : [line];
  };
  const readColumn = (column: ResultField): YValues => points.map((point) => readFiniteValue(column, point));
  const states = points.map(({ state }) => state);
  const shared = { x: toChartAxis(axis), ...buildStateBands(axis, states, solvePoint) };
  const secondaryCharts = SECONDARY_CHARTS.map(({ id, title, label, paths }): Chart => {
    const [first, second] = listResultFields(terms).filter(({ path }) => paths.includes(path));
    const power = readColumn(second).map((miss) => (miss === null ? null : 1 - miss));
    // The two error probabilities coincide in a symmetric test, so the one drawn last is dashed.
    const series = [
      ...plotColumn(first.label, 'h0', readColumn(first)),
      ...plotColumn(second.label, 'h1', readColumn(second), id === 'errors'),
      ...(id === 'errors' ? plotColumn('Power', 'muted', power) : []),
    ];
    return { ...shared, id: `sweep-${id}`, title, caption: '', y: { label, min: 0, max: 1 }, series };
  });
  const fieldSeries = plotColumn(field.label, 'main', readColumn(field));
  return [
    { ...shared, ...getChartHeader(field), y: { label: withUnit(field.label, field.unit) }, series: fieldSeries },
    ...(hasFewValues ? buildOverlayCharts(axis, solvePoint, terms) : []),
    ...secondaryCharts.filter(({ series }) => series[0].y.some((value) => value !== null)),
  ];
}

function buildHeatMapChart({ axes: [outer, inner], points, field }: SweepData): Chart {
  // A point that does not observe shows its state, since its zeros and ones would look like ordinary values.
  const getCell = (point: SweepPoint): number | string =>
    (point.results?.regime === 'sequential' ? readFiniteValue(field, point) : null) ?? point.state ?? 'does not apply';
  const [x, y] = [outer.values, inner.values];
  const cells = y.map((_, row) => x.map((__, column) => getCell(points[column * y.length + row])));
  const heatMap = { label: withUnit(field.label, field.unit), x, y, cells };
  return { ...getChartHeader(field), x: toChartAxis(outer), y: toChartAxis(inner), series: [], heatMap };
}
