import { getLowerLimit, getUpperLimit, type StoppingPlan } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import type { Chart, ChartSeries } from '../chart';
import type { Terminology } from '../terminology';
import { getLookTime } from './look-rows';

/** Ratio of a boundary's rise to its initial width from which its limits are hard to distinguish (heuristic). */
const MIN_RISE_TO_WIDTH = 6;

/** Returns `chart` and, if the boundary of `plan` is steep, a copy with the linear trend subtracted. */
export function withDetrendedChart(chart: Chart, plan: StoppingPlan, terms: Terminology): Chart[] {
  const { boundary } = plan;
  const { slope } = plan.model.llr;
  const firstLookTime = getLookTime(plan, 0);
  const width = getUpperLimit(boundary, firstLookTime) - getLowerLimit(boundary, firstLookTime);
  const endTime = Math.max(...chart.series.map(({ x }) => x.at(-1) ?? 0));
  if (Math.abs(slope) * endTime < MIN_RISE_TO_WIDTH * width) return [chart];
  const trend = `${formatNumber(slope, 7)}·${terms.sampleSize.symbol}`;
  const detrended: Chart = {
    ...chart,
    id: `${chart.id}-detrended`,
    title: 'The same, detrended',
    caption: `Everything less the line ${trend}, along which the data favour neither hypothesis.`,
    y: { label: `${chart.y.label}, less ${trend}` },
    series: chart.series.filter(({ shape }) => shape !== 'dashed').map((series) => detrendSeries(series, slope)),
  };
  return [chart, detrended];
}

/** Subtracts `slope`·x from y. A step series becomes a sawtooth, so it needs both corners of each step. */
function detrendSeries(series: ChartSeries, slope: number): ChartSeries {
  const { shape, x, y } = series;
  if (shape !== 'steps')
    return { ...series, y: y.map((value, index) => (value === null ? null : value - slope * x[index])) };
  const cornerTimes = x.flatMap((time) => [time, time]).slice(1);
  const cornerValues = y.flatMap((value) => [value, value]).slice(0, -1);
  return detrendSeries({ ...series, x: cornerTimes, y: cornerValues, shape: 'line' }, slope);
}
