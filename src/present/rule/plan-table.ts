import { getSideHypotheses, TIME_TOLERANCE } from '../../core/index';
import type { EventRow, Hypothesis, LimitRow, MonitoredRun, StoppingPlan } from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { formatAllDigits, roundWithin } from '../rounding';
import type { Table } from '../summary';
import type { Terminology } from '../terminology';
import { capitalize, toSingular, withUnit } from '../text-format';
import { tabulateCurvedBoundary } from './curve-rows';
import { getMaxStoppingTime, mergeEqualRows } from './look-rows';
import { getEntryTolerance, roundEventTime, SCHEDULE_DIGITS } from './precision';

type TableBody = Pick<Table, 'columns' | 'rows' | 'note'>;

/** The unrounded rows of a plan, from `buildLimitTable` or, with precedence, `buildEventTable`. */
interface PlanRows {
  boundaries?: LimitRow[] | null;
  eventPlan?: EventRow[] | null;
  /** The only verdict that can come before the deadline. By default, both can. */
  stopEarly?: Hypothesis | 'both';
}

export const NO_STOP = '–';
/** Longer tables merge looks with equal limits. Tables by number of trials or events always do. */
const MAX_UNMERGED_LOOKS = 40;
const Z_KEYS = { h0: 'zH0', h1: 'zH1' } as const;
const Z_DECIMALS = 4;
const MAX_FUTURE_LOOKS = 5;

/** Returns the plan as a table for manual use. Null if `rows` has neither kind of row. */
export function buildPlanTable(plan: StoppingPlan, terms: Terminology, rows: PlanRows): Table | null {
  const { boundary, schedule } = plan;
  const remarks = [
    boundary.kind === 'curves' && 'Between two rows, each limit runs in a straight line.',
    schedule.deadline === null && "The test has no last row: past these, follow the rule's lines.",
  ];
  if (rows.eventPlan)
    return createTable('plan', 'The plan', tabulateByEvent(rows.eventPlan, plan, terms, rows), remarks);
  if (!rows.boundaries) return null;
  const maxTime = getMaxStoppingTime(plan);
  const allLimits =
    boundary.kind === 'curves' ? tabulateCurvedBoundary(plan, maxTime ?? boundary.deadline) : rows.boundaries;
  const limits = allLimits.filter(({ time }) => time <= (maxTime ?? Infinity) * (1 + TIME_TOLERANCE));
  return createTable('plan', 'The plan', tabulateByTime(limits, plan, terms, schedule.kind === 'periodic'), remarks);
}

/** Returns the limits at the actual looks up to the verdict, plus the next few looks if the test continues. */
export function buildAppliedLimitsTable({ result, plan, limits }: MonitoredRun, terms: Terminology): Table | null {
  const endTime = result.time * (1 + TIME_TOLERANCE);
  const pastLooks = result.looks?.filter(({ time }) => time <= endTime) ?? [];
  if (!limits || pastLooks.length === 0) return null;
  const isContinuing = result.verdict === 'continue';
  const futureLooks = isContinuing ? limits.filter(({ time }) => time > endTime).slice(0, MAX_FUTURE_LOOKS) : [];
  const isTruncated = !isContinuing && pastLooks[pastLooks.length - 1].time * (1 + TIME_TOLERANCE) < result.time;
  const body = tabulateByTime([...pastLooks, ...futureLooks], plan, terms, true);
  return createTable('used-limits', 'The limits that were used', body, [
    isTruncated && 'Only the first looks are listed.',
    futureLooks.length > 0 && `Those after ${terms.formatDuration(result.time)} hold only if the looks come just then.`,
  ]);
}

function createTable(id: string, title: string, body: TableBody, remarks: (string | false)[]): Table {
  const { columns, rows } = body;
  const dashNote = rows.some((cells) => cells.includes(NO_STOP)) && 'A dash means that this verdict cannot come there.';
  const note = [...remarks, body.note, dashNote].filter(Boolean).join(' ');
  return { id, title, columns, rows, ...(note && { note }) };
}

function tabulateByEvent(rows: EventRow[], plan: StoppingPlan, terms: Terminology, { stopEarly }: PlanRows): TableBody {
  const { lower, upper } = getSideHypotheses(plan);
  const events = terms.eventNoun ?? '';
  const formatCell = (time: number | null): string =>
    time === null ? NO_STOP : formatAllDigits(roundEventTime(plan, time));
  const headings = [
    `${terms.formatAction(lower)} if no more have come by`,
    `${terms.formatAction(upper)}${stopEarly === lower ? ' at the deadline' : ''} if this ${toSingular(events)} comes by`,
  ];
  return {
    columns: [events, ...headings.map((heading) => withUnit(heading, terms.unit))].map(capitalize),
    rows: rows.map((row) => [String(row.events), formatCell(row[lower]), formatCell(row[upper])]),
  };
}

/** Returns the headings of the time, the lower limit and the upper limit. */
export function listLimitColumns(plan: StoppingPlan, terms: Terminology): string[] {
  const { lower, upper } = getSideHypotheses(plan);
  return [
    terms.timeAxis.label,
    `${capitalize(terms.formatAction(lower))} if ${terms.model.statistic} is at most`,
    `${capitalize(terms.formatAction(upper))} if ${terms.model.statistic} is at least`,
  ];
}

export function formatLimit(plan: StoppingPlan, limit: number): string {
  return formatAllDigits(roundWithin(limit, plan.model.isDiscrete ? 0 : getEntryTolerance(plan)));
}

/** Merges rows only if `canMerge`, which requires that the reader knows the look times without them. */
function tabulateByTime(limits: LimitRow[], plan: StoppingPlan, terms: Terminology, canMerge: boolean): TableBody {
  const { lower, upper } = getSideHypotheses(plan);
  const formatCell = (limit: number | null): string =>
    limit === null || !Number.isFinite(limit) ? NO_STOP : formatLimit(plan, limit);
  const looks = limits.map((row) => ({ ...row, endTime: row.time }));
  const shouldMerge =
    canMerge && plan.model.isDiscrete && (terms.sampleSize.countNoun || looks.length > MAX_UNMERGED_LOOKS);
  const zSides = 'zH0' in looks[0] ? [lower, upper] : [];
  return {
    columns: [...listLimitColumns(plan, terms), ...zSides.map((side) => `z for ${terms.formatVerdict(side)}`)],
    note: zSides.length > 0 ? 'z is the same limit in standard errors from what H0 expects.' : undefined,
    rows: (shouldMerge ? mergeEqualRows(looks) : looks).map((row) => [
      [...new Set([row.time, row.endTime])].map((time) => formatNumber(time, SCHEDULE_DIGITS)).join(' to '),
      formatCell(row[lower]),
      formatCell(row[upper]),
      ...zSides.map((side) => row[Z_KEYS[side]]?.toFixed(Z_DECIMALS).replace('-', '−') ?? NO_STOP),
    ]),
  };
}
