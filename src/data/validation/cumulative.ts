// Running totals that the spec takes for the amounts of single rows.
import gammaln from '@stdlib/math-base-special-gammaln';
import { quoteCell, failValidation, type DataQuickFix } from '../error';
import type { DataTable } from '../table/table';
import { computePooledMean, createLikelihood, DECISIVE_RATE_FACTOR, type RowObservation } from './likelihood';

// The odds that a refusal needs. They were set by simulation, so that at most 1 in 2,000 honest files meets one.
const ODDS_FOR_COUNTS = 100;
const ODDS_FOR_SIGNAL = 30;
const ODDS_FOR_EXPOSURE = 4000;
/** The chance in a row that a counter starts again. */
const RESTART = 0.02;
/** A column that calls itself a running total needs only to behave like one. */
const RUNNING_NAME = /cum(?:ul|\b|_)|so.?far|running|to.?date|meter|odo|elapsed/i;
const CUMULATIVE_ORIGINS = { totals: '0', counter: 'its first row' };

/** `rows` are the first of the file, as the spec has them read. */
export function checkAmountsNotCumulative(table: DataTable, rows: readonly RowObservation[]): void {
  const { kind, column, measure, asIs, baseline } = table.request;
  if ((kind !== 'counts' && kind !== 'values') || rows.length < 3) return;
  const isSignal = measure === 'signal';
  if (!isSignal && !isMostlyRising(rows)) return;
  const fit = createLikelihood(table);
  const steps = computeIncrements(rows, !isSignal);
  if (!isSignal && computePooledMean(steps) > DECISIVE_RATE_FACTOR * table.expectation.maxMean) return;
  const restarts = isSignal ? 0 : rows.filter((row, index) => index > 0 && row.amount < rows[index - 1].amount).length;
  const fromZero = fit.nearHypotheses([rows[0], ...steps]);
  // A baseline is as likely to be of one size as of ten times that.
  const fromBaseline =
    fit.nearHypotheses(steps) - Math.log(10 * (Math.abs(rows[0].amount) + (isSignal ? table.expectation.noise : 1)));
  // Counts that ignore their rows' lengths are odd, but no sign of a running total.
  const asStated = Math.max(fit.atBest(rows), fit.atBest(rows.map(({ amount }) => ({ amount, length: 1 }))));
  const logOdds = Math.max(fromZero, fromBaseline) + restarts * Math.log(RESTART) - asStated;
  if (!(logOdds > (RUNNING_NAME.test(column) ? -1 : Math.log(isSignal ? ODDS_FOR_SIGNAL : ODDS_FOR_COUNTS)))) return;
  const sections = baseline?.kind === kind ? ['data', baseline.section] : ['data'];
  const quickFixes = Object.entries(CUMULATIVE_ORIGINS).map(([name, origin]) => ({
    title: `Read ${quoteCell(column)} as a running total from ${origin}`,
    rename: Object.fromEntries(sections.map((section) => [`${section}.${kind}`, name])),
  }));
  const message = `Each row of ${quoteCell(column)} carries on from the one before, so it looks like a running total, and not the amount in each row. Name it under totals or counter.`;
  failValidation(asIs, 'running-total', message, {
    key: table.mainColumn.key,
    quickFixes: restarts > 0 ? quickFixes.slice(1) : fromZero >= fromBaseline ? quickFixes : quickFixes.toReversed(),
    disableTitle: 'Each row holds its own amount',
  });
}

export function checkExposureNotCumulative(table: DataTable, rows: readonly RowObservation[]): void {
  const { exposure, cumulativeExposure, kind, measure, asIs } = table.request;
  if (typeof exposure !== 'string' || cumulativeExposure || rows.length < 3) return;
  if (rows.some((row, index) => index > 0 && row.length <= rows[index - 1].length)) return;
  const fit = createLikelihood(table);
  const spaced = rows.slice(1).map(({ amount, length }, index) => ({ amount, length: length - rows[index].length }));
  const variants =
    kind === 'counts' && isMostlyRising(rows) ? [spaced, computeIncrements([rows[0], ...spaced], true)] : [spaced];
  const logRatio = Math.max(...variants.map(fit.atBest)) - fit.atBest(rows.slice(1));
  // Lengths in no special order all rise once in n! files. A rollout or a morning's traffic makes them rise on purpose.
  const logOdds = logRatio + (measure === 'arms' ? 0 : gammaln(rows.length + 1));
  const isEvenlySpaced = spaced.every(({ length }) => Math.abs(length / spaced[0].length - 1) < 1e-9);
  const isClock = measure !== 'arms' && rows.length > 3 && isEvenlySpaced;
  if (!RUNNING_NAME.test(exposure) && !isClock && !(logOdds > Math.log(ODDS_FOR_EXPOSURE))) return;
  const message = `${quoteCell(exposure)} rises in every row, so it looks like a running total, and not the length of each row.`;
  failValidation(asIs, 'running-total', message, {
    key: 'data.exposure',
    quickFixes: [createCumulativeExposureFix(table, 'totals'), createCumulativeExposureFix(table, 'counter')],
    disableTitle: 'Each row holds its own length',
  });
}

export function createCumulativeExposureFix({ request }: DataTable, kind: 'totals' | 'counter'): DataQuickFix {
  const series = [request, request.baseline].flatMap((each) => (typeof each?.exposure === 'string' ? [each] : []));
  const title = `Read ${quoteCell(String(request.exposure))} as a running total from ${CUMULATIVE_ORIGINS[kind]}`;
  const entries = series.map(({ section, exposure }) => [`${section}.exposure`, { [kind]: [String(exposure)] }]);
  return { title, set: Object.fromEntries(entries) };
}

/** Whether the counts seldom fall. */
function isMostlyRising(rows: readonly RowObservation[]): boolean {
  const signs = rows.slice(1).map((row, index) => Math.sign(row.amount - rows[index].amount));
  const [rises, falls] = [1, -1].map((sign) => signs.filter((each) => each === sign).length);
  return rises > 0 && rises >= 4 * falls;
}

function computeIncrements(rows: readonly RowObservation[], mayRestart: boolean): RowObservation[] {
  return rows.slice(1).map(({ amount, length }, index) => {
    const step = amount - rows[index].amount;
    return { amount: mayRestart && step < 0 ? amount : step, length };
  });
}
