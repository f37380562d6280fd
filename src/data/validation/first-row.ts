// Running totals that the spec takes to start from 0 one row before the first, and that do not.
import type { Batch } from '../../core/index';
import { median } from '../../numerics/median';
import { quoteCell, failValidation } from '../error';
import { createBaselineFix } from '../quick-fixes';
import type { DataTable } from '../table/table';
import { computePooledMean } from './likelihood';
import { computeBatchZScore } from './outliers';
import { createCumulativeExposureFix } from './cumulative';

/** Standard deviations. The model gives such a row once in a million. */
const FAR = 5;
/** A probability below which honest files are refused seldom enough. */
const RARE = 3e-4;

/** `rows` are the first of the file, as the spec has them read. `startsAtZero`: a column puts the first at time 0. */
export function checkTotalsStartFromZero(table: DataTable, rows: readonly Batch[], startsAtZero: boolean): void {
  const { kind, column, baseline, asIs } = table.request;
  const [first, ...rest] = rows;
  if (kind !== 'totals' || rest.length === 0) return;
  const isTimeZero = first.amount === 0 && (startsAtZero || isTooExact(table, first, rest));
  if (!isTimeZero && !isBaseline(table, first, rest)) return;
  const sign = isTimeZero
    ? 'seems to be for time 0, before anything was observed'
    : 'is far larger than what later rows add';
  const message = `The first total of ${quoteCell(column)} ${sign}. If it is the baseline, name the column under counter.`;
  failValidation(asIs, 'first-row', message, {
    key: table.mainColumn.key,
    row: first.row,
    quickFixes: [createBaselineFix(baseline?.kind === 'totals' ? ['data', 'data.baseline'] : ['data'])],
    disableTitle: 'The first row is an observation like the others',
  });
}

export function checkExposureStartsFromZero(table: DataTable, rows: readonly Batch[]): void {
  const { exposure, cumulativeExposure, asIs } = table.request;
  const [first, ...rest] = rows;
  if (cumulativeExposure !== 'totals' || rest.length === 0) return;
  const ratio = first.length / Math.max(...rest.map(({ length }) => length));
  // The probability of so long a first row, if lengths vary as much as waits for a random event.
  const probability = rest.reduce((product, _, index) => (product * (index + 1)) / (ratio + index + 1), 1);
  if (ratio < FAR || probability > RARE) return;
  const message = `The first reading of ${quoteCell(String(exposure))} is far larger than what later rows add, so it may not start from 0.`;
  failValidation(asIs, 'first-row', message, {
    key: 'data.exposure',
    row: first.row,
    quickFixes: [createCumulativeExposureFix(table, 'counter')],
    disableTitle: 'It starts from 0',
  });
}

function isBaseline(table: DataTable, first: Batch, rest: readonly Batch[]): boolean {
  const { measure } = table.request;
  const deviations = computeBatchZScore(first, table);
  if (measure === 'signal')
    return deviations > FAR * Math.max(median(rest.map((row) => computeBatchZScore(row, table))), 1);
  const aboveRest = 2 * (Math.sqrt(first.amount) - Math.sqrt(2 * computePooledMean(rest) * first.length));
  return aboveRest > FAR && (measure === 'arms' || deviations > FAR);
}

/** Whether a signal written to as many digits as the later totals would hardly ever come out as exactly 0. */
function isTooExact(table: DataTable, first: Batch, rest: readonly Batch[]): boolean {
  if (table.request.measure !== 'signal') return false;
  const isMultiple = (amount: number, step: number): boolean =>
    Math.abs(amount / step - Math.round(amount / step)) < 1e-3;
  const step = [1, 0.1, 0.01, 1e-3, 1e-4].find((each) => rest.every(({ amount }) => isMultiple(amount, each))) ?? 1e-5;
  const scale = table.expectation.noise * Math.sqrt(2 * Math.PI * first.length);
  const density = Math.exp(-0.5 * computeBatchZScore(first, table) ** 2) / scale;
  return step * density < 1.5 * RARE;
}
