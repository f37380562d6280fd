import { quoteCell, failValidation } from '../error';
import type { DataColumn } from '../table/column';
import type { DataTable } from '../table/table';
import { classifyTimestamp } from '../time/timestamp';

/** Refuses bare days where their times of day seem to stand in another column. */
export function checkNoUnusedTimeOfDay(table: DataTable, days: DataColumn): void {
  const hasForm = (column: DataColumn, form: string): boolean =>
    classifyTimestamp(table.getSampleCells(column)[0] ?? '') === form;
  const times = hasForm(days, 'day') && table.otherColumns.find((column) => hasForm(column, 'time'));
  if (!times) return;
  const message = `${quoteCell(days.name)} holds only days, which are taken at midnight, and ${quoteCell(times.name)} holds times of day.`;
  const title = `Join ${quoteCell(days.name)} and ${quoteCell(times.name)}`;
  failValidation(table.request.asIs, 'time-of-day', message, {
    key: days.key,
    quickFixes: [{ title, set: { [days.key]: [days.name, times.name] } }],
    disableTitle: 'Take each day at midnight',
  });
}
