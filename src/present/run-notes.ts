import type { DataRun } from '../data/data-run';
import { formatAmount } from './text-format';

/** Returns notes on the rows used and excluded, and on the assumptions made. */
export function buildRunNotes({ result, file }: DataRun): string[] {
  const { verdict, rowsIgnored, rowsEmpty, rowsBeforeStart, rowsAfterEnd, endAssumed } = result;
  const excluded = [
    [rowsIgnored, 'after the verdict'],
    [rowsBeforeStart, 'before the start'],
    [rowsAfterEnd, 'after the end'],
    [rowsEmpty, 'with an empty cell'],
  ] as const;
  const parts = excluded.flatMap(([count, reason]) => (count ? [`${formatAmount(count, 'rows')} ${reason}`] : []));
  const notes = [
    ...(result.rowsUsed > 0 ? [`The test took in ${formatAmount(result.rowsUsed, 'rows')} of the file.`] : []),
    ...(parts.length > 0 ? [`Left out: ${parts.join(', ')}.`] : []),
  ];
  if (file.incompleteRow !== null)
    notes.push(`Row ${file.incompleteRow} is still being written, and is left out until it is whole.`);
  if (endAssumed && verdict === 'continue') {
    notes.push('Any quiet time since the last event is evidence too. To count it, give data.end.');
  }
  if (verdict === 'continue' && result.timeToGo === null && result.nextIntensity === null) {
    notes.push('How much longer the test will run would take long to work out, and is left out.');
  }
  return notes;
}
