import { createModel, type Hypothesis, type Bounds, type RunResult } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { clamp } from '../../numerics/special';
import type { Spec } from '../../spec/spec';
import { type Chart, type ChartSeries, type ColorRole, createSeries } from '../chart';
import { EstimateFormatter } from '../estimate';
import type { Section, Table } from '../summary';
import { capitalize, withUnit } from '../text-format';

interface FinalEstimates {
  mle: number;
  value: number;
  interval: Bounds;
  bound: Bounds;
  pValue: number;
  verdict: Hypothesis;
}

/** Axis padding, as a fraction of the range of the finite values. */
const MARGIN = 0.15;
/** Ratio of values above which the axis is logarithmic, as for MTBF bounds after few failures. */
const MAX_LINEAR_RATIO = 10;
/** Positions on an integer axis whose range contains no integer, so that it has no ticks. */
const Y_POSITIONS = { min: 0.1, bound: 0.35, interval: 0.6, max: 0.9 };
const BIAS_NOTE =
  'A test that stops when the data look extreme makes the plain estimate too extreme. The other figures allow for the rule by which it stopped.';

/** Shows the estimates adjusted for the stopping rule. Null until there is a verdict. */
export function buildEstimateSection({ verdict, estimate, pValue }: RunResult, spec: Spec): Section | null {
  const { plain: mle, value, interval, bound } = estimate;
  if (verdict === 'continue' || mle === null || value === null || !interval || !bound || pValue === null) return null;
  const estimates = { mle, value, interval, bound, pValue, verdict };
  const formatter = new EstimateFormatter(spec);
  const tables = [buildEstimateTable(estimates, formatter)];
  const charts = [buildEstimateChart(estimates, formatter, createModel(spec.problem).thetaRange)];
  return { id: 'run-estimate', title: 'The estimate', paragraphs: [BIAS_NOTE], tables, charts };
}

function buildEstimateTable(estimates: FinalEstimates, formatter: EstimateFormatter): Table {
  const { mle, value, interval, bound, pValue } = estimates;
  const { terms, confidence } = formatter;
  const [lower, upper] = [formatter.formatBound(bound, 'lower'), formatter.formatBound(bound, 'upper')];
  const intervalText = `${formatter.formatBound(interval, 'lower')} to ${formatter.formatBound(interval, 'upper')}`;
  const rows = [
    ['Estimate', formatter.formatPoint(value), 'As likely to be too high as too low (median-unbiased).'],
    [`Interval, ${confidence}`, intervalText, 'Two-sided.'],
    [`Lower bound, ${confidence}`, lower, 'One-sided: the true value is at least this.'],
    [`Upper bound, ${confidence}`, upper, 'One-sided: the true value is at most this.'],
    ['Plain estimate', formatter.formatPoint(mle), 'From the totals alone, with no allowance for stopping.'],
    ['p-value', formatNumber(pValue, 3), 'The chance under H0 of an outcome at least as far towards H1.'],
  ];
  return { id: 'estimate', title: `The true ${terms.parameter}`, columns: ['Figure', 'Value', 'Meaning'], rows };
}

function buildEstimateChart(estimates: FinalEstimates, formatter: EstimateFormatter, thetaRange: Bounds): Chart {
  const { value, interval, bound, verdict } = estimates;
  const { terms, confidence } = formatter;
  const end = formatter.getRelevantBound(verdict);
  const finite = [value, interval.lower, interval.upper, ...terms.hypothesisValues].filter(Number.isFinite);
  const [minValue, maxValue] = [Math.min(...finite), Math.max(...finite)];
  const logarithmic = minValue > 0 && maxValue > MAX_LINEAR_RATIO * minValue;
  const padEdge = (edge: number, opposite: number): number =>
    logarithmic ? edge * (edge / opposite) ** MARGIN : edge + MARGIN * (edge - opposite);
  const min = Math.max(padEdge(minValue, maxValue), thetaRange.lower);
  const max = Math.min(padEdge(maxValue, minValue), thetaRange.upper);
  const clampToAxis = (x: number): number => clamp(x, min, max);
  const plotLine = (label: string, color: ColorRole, y: number, ends: number[]): ChartSeries =>
    createSeries(label, color, 'line', ends.map(clampToAxis), [y, y]);
  const plotPoint = (label: string, color: ColorRole, y: number, x: number): ChartSeries[] =>
    Number.isFinite(x) ? [createSeries(label, color, 'points', [clampToAxis(x)], [y])] : [];
  const boundLabel = `${confidence} ${end} bound`;
  return {
    id: 'estimate',
    title: `The ${terms.parameter}, against the two hypotheses`,
    caption: 'The true values that the data leave open. A line that runs to the edge goes on past it.',
    x: { label: withUnit(capitalize(terms.parameter), terms.parameterUnit), logarithmic, min, max },
    y: { label: '', isInteger: true, min: Y_POSITIONS.min, max: Y_POSITIONS.max },
    series: [
      plotLine(`${confidence} interval`, 'main', Y_POSITIONS.interval, [interval.lower, interval.upper]),
      ...plotPoint('Estimate', 'main', Y_POSITIONS.interval, value),
      plotLine(boundLabel, verdict, Y_POSITIONS.bound, end === 'lower' ? [bound.lower, max] : [min, bound.upper]),
      ...plotPoint(boundLabel, verdict, Y_POSITIONS.bound, bound[end]),
    ],
    marks: terms.hypothesisLines,
  };
}
