import { buildLimitTable, getHorizon, getSideHypotheses, HYPOTHESES } from '../../core/index';
import type { Hypothesis, LimitRow, PerHypothesis, StoppingPlan } from '../../core/index';
import { type Chart, type ChartAxis, type ChartSeries, createSeries } from '../chart';
import type { Terminology } from '../terminology';
import { HYPOTHESIS_NAMES } from '../text-format';
import { withDetrendedChart } from './detrended-chart';
import { getMaxStoppingTime } from './look-rows';

/** Charts omit a deadline later than this multiple of the horizon, the time by which nearly all runs have stopped. */
export const MAX_CHART_HORIZONS = 4;
const MAX_POINTS = 600;
const MAX_MARKERS = 60;

/** Returns the chart of the boundary and the mean paths and, if the boundary is steep, a detrended copy. */
export function buildBoundaryCharts(plan: StoppingPlan, terms: Terminology, decisions?: PerHypothesis): Chart[] {
  const horizon = getHorizon(plan);
  const deadline = getMaxStoppingTime(plan);
  const endTime = deadline !== null && deadline < MAX_CHART_HORIZONS * horizon ? deadline : horizon;
  const limits = buildBoundarySeries(plan, terms.getBoundaryLabels(decisions), endTime);
  const limitValues = limits.flatMap(({ y }) => y.filter((limit) => limit !== null));
  const buildMeanPath = (side: Hypothesis): ChartSeries => {
    const meanRate = plan.model.getMeanRate(plan.model.hypotheses[side]);
    const edge = meanRate > 0 ? Math.max(...limitValues, 0) : Math.min(...limitValues, 0);
    const end = meanRate === 0 ? endTime : Math.min(endTime, edge / meanRate);
    return createSeries(`Mean path under ${HYPOTHESIS_NAMES[side]}`, side, 'dashed', [0, end], [0, meanRate * end]);
  };
  const chart = {
    id: 'limits',
    title: 'Stopping limits',
    caption: `Stop once the data reach a shaded region${plan.schedule.kind === 'continuous' ? '' : ' at a look'}.`,
    x: { ...terms.timeAxis, max: endTime },
    y: buildStatisticAxis(limits, terms),
    series: [...limits, ...(plan.controlPolicy ? [] : HYPOTHESES.map(buildMeanPath))],
  };
  return withDetrendedChart(chart, plan, terms);
}

/**
 * Returns the two limits of `plan` from time 0 to `endTime` or the deadline, each with its stopping region shaded.
 * `actualLimits`, the limits at the actual looks, override the planned ones.
 */
export function buildBoundarySeries(
  plan: StoppingPlan,
  labels: PerHypothesis<string>,
  endTime: number,
  actualLimits: LimitRow[] | null = null,
): ChartSeries[] {
  const rows =
    actualLimits?.filter((_, look) => (actualLimits[look - 1]?.time ?? 0) < endTime) ??
    buildLimitTable(plan, endTime, MAX_POINTS);
  const hasLooks = actualLimits !== null || plan.schedule.kind !== 'continuous';
  const hasMarkers = hasLooks && rows.length <= MAX_MARKERS;
  const shape = hasMarkers ? 'thin' : !hasLooks && plan.boundary.kind === 'counts' ? 'steps' : 'line';
  return HYPOTHESES.flatMap((side) => {
    const [x, y] = [rows.map((row) => row.time), rows.map((row) => row[side])];
    const markers = createSeries(labels[side], side, 'points', x, y);
    const line: ChartSeries = { ...markers, shape, shade: side === getSideHypotheses(plan).upper ? 'above' : 'below' };
    return hasMarkers ? [markers, line] : [line];
  });
}

/** Returns the axis for X. For counts it extends above `series`, so that the upper stopping region is visible. */
export function buildStatisticAxis(series: ChartSeries[], terms: Terminology): ChartAxis {
  const axis = terms.statisticAxis;
  if (!axis.isInteger) return axis;
  const maxCount = series.flatMap(({ y }) => y).reduce<number>((max, count) => Math.max(max, count ?? 0), 0);
  return { ...axis, max: 1.05 * maxCount + 0.5 };
}
