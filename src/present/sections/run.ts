import { HYPOTHESES, type BatchResult, type Design } from '../../core/index';
import type { DataRun } from '../../data/data-run';
import { formatNumber, formatPercent } from '../../numerics/format';
import { type Chart, createSeries } from '../chart';
import { getDecisions } from '../design-rule';
import { buildBoundarySeries, buildStatisticAxis } from '../rule/boundary-chart';
import { withDetrendedChart } from '../rule/detrended-chart';
import { getLookTime } from '../rule/look-rows';
import { buildAppliedLimitsTable } from '../rule/plan-table';
import { buildRunNotes } from '../run-notes';
import type { SolvedSpec } from '../solved-spec';
import type { Section, Table } from '../summary';
import { type Terminology, createTerminology } from '../terminology';
import { HYPOTHESIS_NAMES, withUnit } from '../text-format';

export function buildRunSection(run: DataRun, { spec, solution: { design } }: SolvedSpec): Section {
  const terms = createTerminology(spec, design?.plan);
  const { batches } = run.result;
  const comparison = batches && design && buildComparisonTable(batches, design, terms);
  const tables = [comparison, buildAppliedLimitsTable(run, terms)].filter((table) => table !== null);
  const charts = design?.plan ? withDetrendedChart(buildPathChart(run, design, terms), run.plan, terms) : [];
  return { id: 'run', title: 'The test on the data', paragraphs: buildRunNotes(run), tables, charts };
}

function buildComparisonTable(achieved: BatchResult, { performance }: Design, terms: Terminology): Table {
  const errorNames = { h0: 'False alarms', h1: 'Misses' };
  const errors = HYPOTHESES.map((side) => [
    errorNames[side],
    ...[performance, achieved].map((source) => formatPercent(source[side].errorProbability ?? 0)),
  ]);
  const times = HYPOTHESES.map((side) => [
    withUnit(`Mean ${terms.sampleSize.noun} under ${HYPOTHESIS_NAMES[side]}`, terms.unit),
    ...[performance, achieved].map((source) => formatNumber(source[side].meanTime)),
  ]);
  const columns = ['Figure', 'As designed', 'As run'];
  return { id: 'batches', title: 'The test as designed and as run', columns, rows: [...errors, ...times] };
}

/** Returns the chart of the observed path and the boundary. */
function buildPathChart({ result, plan, limits, path, offDesign }: DataRun, design: Design, terms: Terminology): Chart {
  const { verdict, time, observed, timeToGo, endAssumed } = result;
  const { h0, h1 } = design.performance;
  // The data span at least a quarter of the x axis, whatever the expected remaining time.
  const dataEnd = 1.2 * (time + Math.min(timeToGo ?? 0, 2 * time)) || h0.meanTime + h1.meanTime;
  const endTime = Math.max(dataEnd, getLookTime(plan, 1));
  const [label, color] = verdict === 'continue' ? (['So far', 'accent'] as const) : ['Verdict', verdict];
  const series = [
    ...buildBoundarySeries(plan, terms.getBoundaryLabels(getDecisions(design)), endTime, limits),
    // `endAssumed` is non-null only for event times, the only data for which the count is known between rows.
    createSeries('Data', 'main', endAssumed === null ? 'line' : 'steps', path.time, path.x),
    createSeries(label, color, 'points', [time], [observed]),
  ];
  const sentences = [
    'The test stops once the data reach a limit.',
    limits && 'These are the limits at the looks that really happened, and at any still planned.',
    offDesign && !plan.controlPolicy && "The signal is restated as it would be at the design's intensity.",
    path.thinned && 'Only the highest and lowest points of each stretch are drawn.',
  ];
  const caption = sentences.filter(Boolean).join(' ');
  const y = buildStatisticAxis(series, terms);
  return { id: 'run-path', title: 'The data between the limits', caption, x: terms.timeAxis, y, series };
}
