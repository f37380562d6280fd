import { getLowerLimit, getUpperLimit, type IntensityRow, type Solution, type StoppingPlan } from '../../core/index';
import { findPartitionPoint } from '../../numerics/binary-search';
import { formatNumber, formatPercent } from '../../numerics/format';
import { formatAllDigits } from '../rounding';
import { tabulateCurvedBoundary } from '../rule/curve-rows';
import { formatLimit, listLimitColumns, NO_STOP } from '../rule/plan-table';
import { SCHEDULE_DIGITS } from '../rule/precision';
import type { Table } from '../summary';
import type { Terminology } from '../terminology';
import { type ControlledSolution, formatIntensity, hasControl } from './intensity';

interface BoundaryRow {
  time: number;
  /** Null before the first look. */
  limits: [lower: number, upper: number] | null;
}

/** Returns one table of the limits and the intensity bands. Null for a plan with a constant intensity. */
export function buildControlPolicyTable(solution: Solution, plan: StoppingPlan, terms: Terminology): Table | null {
  if (!plan.controlPolicy || !hasControl(solution)) return null;
  const { rows: bands, errors, isAccurate } = plan.controlPolicy.getTable();
  const { kind, deadline } = plan.schedule;
  const findBands = (time: number): IntensityRow => bands[findPartitionPoint(bands, (row) => row.time <= time) - 1];
  const rows = buildRows(plan, bands).map(({ time, limits }) => [
    deadline === null && limits ? 'Every look' : formatNumber(time, SCHEDULE_DIGITS),
    ...(limits?.map((limit) => formatLimit(plan, limit)) ?? [NO_STOP, NO_STOP]),
    time === deadline ? 'stop' : describeBands(solution, findBands(time)),
  ]);
  const note = [
    kind === 'continuous'
      ? "Between two rows, each limit runs in a straight line, and the earlier row's intensities hold."
      : 'The intensity that is set at a look holds until the next.',
    'Take the first intensity whose condition the evidence meets.',
    isAccurate
      ? 'The intensities are rounded so as to keep the stated errors.'
      : `With the intensities rounded as here, false alarms are ${formatPercent(errors.h0, 4)} and misses ${formatPercent(errors.h1, 4)}.`,
  ];
  const columns = [...listLimitColumns(plan, terms), 'Otherwise, by the evidence'];
  return { id: 'plan', title: 'The plan', columns, rows, note: note.join(' ') };
}

function buildRows(plan: StoppingPlan, bands: readonly IntensityRow[]): BoundaryRow[] {
  const { boundary } = plan;
  const createRow = (source: typeof boundary, time: number): BoundaryRow => ({
    time,
    limits: [getLowerLimit(source, time), getUpperLimit(source, time)],
  });
  if (boundary.kind !== 'curves') {
    const lookTimes = boundary.kind === 'looks' ? boundary.times : [bands[1]?.time ?? 0];
    return [{ time: 0, limits: null }, ...lookTimes.map((time) => createRow(boundary, time))];
  }
  const rows = tabulateCurvedBoundary(plan, boundary.deadline);
  const times = rows.map(({ time }) => time);
  const [lower, upper] = [rows.map(({ h0 }) => h0 ?? 0), rows.map(({ h1 }) => h1 ?? 0)];
  return [...new Set([...times, ...bands.map(({ time }) => time)])]
    .sort((a, b) => a - b)
    .map((time) => createRow({ ...boundary, times, lower, upper }, time));
}

/** Bands that are symmetric about 0 are listed once. */
function describeBands(solution: ControlledSolution, { cuts, u }: IntensityRow): string {
  const isSymmetric = cuts.every(
    (cutoff, index) => cutoff === -cuts[cuts.length - 1 - index] && u[index] === u[cuts.length - index],
  );
  const [first, relation] = isSymmetric ? [cuts.length / 2, 'within ±'] : [0, 'below '];
  const labels = u.slice(first).map((intensity) => formatIntensity(solution, intensity));
  const parts = cuts.slice(first).map((cutoff, index) => `${labels[index]} ${relation}${formatAllDigits(cutoff)}`);
  return `u = ${[...parts, `${parts.length > 0 ? 'else ' : ''}${labels[parts.length]}`].join('; ')}`;
}
