import type { ResultQuantity, Summary, Table } from '../summary';
import { truncateTable, isNumericColumn } from './table-layout';
import { sanitizeLine } from './sanitize';
import { formatQuantity } from './quantities';

/** A longer plan table would scroll the rule off the screen. */
const MAX_PLAN_ROWS = 40;

/** Renders `summary` for the terminal, with `extras` before the details. Omits notices, which print as diagnostics. */
export function renderSummaryText(summary: Summary, extras: string[] = []): string {
  const { title, rule, verdict, keyQuantities, quantities, plan } = summary;
  const labelWidth = Math.max(...[...keyQuantities, ...quantities].map(({ label }) => sanitizeLine(label).length));
  const renderQuantity = (quantity: ResultQuantity): string =>
    `  ${sanitizeLine(quantity.label).padEnd(labelWidth)}  ${sanitizeLine(formatQuantity(quantity))}`;
  const blocks = [
    sanitizeLine(title),
    sanitizeLine(verdict ?? ''),
    rule.map(sanitizeLine).join('\n'),
    plan ? renderTableText(truncateTable(plan, MAX_PLAN_ROWS, 'seqtest report has the rest')) : '',
    keyQuantities.map(renderQuantity).join('\n'),
    ...extras,
    quantities.length > 0 ? ['Details', ...quantities.map(renderQuantity)].join('\n') : '',
  ];
  return blocks.filter(Boolean).join('\n\n');
}

/** Renders the title and the rows, with numeric columns right-aligned and text columns left-aligned. */
export function renderTableText({ title, columns, rows, note }: Table): string {
  const lines = [columns, ...rows].map((cells) => cells.map(sanitizeLine));
  const widths = columns.map((_, column) => lines.reduce((width, cells) => Math.max(width, cells[column].length), 0));
  const padMethods = columns.map((_, column) => (isNumericColumn({ rows }, column) ? 'padStart' : 'padEnd'));
  const aligned = lines.map((cells) =>
    cells
      .map((cell, column) => `  ${cell[padMethods[column]](widths[column])}`)
      .join('')
      .trimEnd(),
  );
  return [sanitizeLine(title), ...aligned, ...(note ? [`  ${sanitizeLine(note)}`] : [])].join('\n');
}
