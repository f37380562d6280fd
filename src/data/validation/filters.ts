// A slip in `where` or `event` leaves no events, which would read as good news.
import { distance } from 'fastest-levenshtein';
import { quoteCell, quoteCells, failValidation, type DataQuickFix } from '../error';
import { createWhereFix } from '../quick-fixes';
import { normalizeCell } from '../table/layout';
import { setFilterValues } from '../table/row-filter';
import type { DataTable } from '../table/table';

const MAX_VALUES = 31;
const MAX_QUICK_FIXES = 8;
const STEM = 4;

/** Refuses a file that has rows, but none that `where` chooses. */
export function checkWhereMatches(table: DataTable): void {
  const { request } = table;
  if (table.sample.length > 0) return;
  const columns = Object.entries(request.where).map(([name, expected]) => {
    const values = table.listDistinctValues(table.getColumn(name, 'data.where'), MAX_VALUES, 'all');
    const occurs = values.some((value) => expected.map(normalizeCell).includes(normalizeCell(value)));
    return { name, expected, values, occurs };
  });
  if (!columns.some(({ values }) => values.length > 0)) return;
  const { name, expected, values } = columns.find(({ occurs }) => !occurs) ?? columns[0];
  const message = `No row matches data.where, which asks for ${quoteCells(expected)} in ${quoteCell(name)}. That column holds ${quoteCells(values)}.`;
  const likeliestFirst = values.filter(Boolean).sort((a, b) => +isAlike(b, expected) - +isAlike(a, expected));
  const offered = likeliestFirst.slice(0, MAX_QUICK_FIXES);
  failValidation(request.asIs, 'no-match', message, {
    key: 'data.where',
    quickFixes: offered.map((value) => createWhereFix(request, `Read the rows of ${quoteCell(value)}`, name, [value])),
    disableTitle: 'There are no such rows so far',
    isTransient: true,
  });
}

/** Refuses a value that `event` does not name, though it looks like another spelling of one that it does. */
export function checkEventSpelling(table: DataTable, name: string, others: readonly string[]): void {
  const { event, asIs, where } = table.request;
  const expected = event?.[name] ?? [];
  const named = Object.values(where).flat().map(normalizeCell);
  const alike = others.find((value) => isAlike(value, expected) && !named.includes(normalizeCell(value)));
  if (alike === undefined) return;
  const message = `${quoteCell(name)} holds ${quoteCell(alike)}, which is not counted, since data.event asks for ${quoteCells(expected)}.`;
  failValidation(asIs, 'no-match', message, {
    key: 'data.event',
    quickFixes: [createAddEventFix(table, name, alike)],
    disableTitle: `${quoteCell(alike)} is no event`,
  });
}

export function createAddEventFix({ request }: DataTable, name: string, value: string): DataQuickFix {
  const event = request.event ?? {};
  return {
    title: `Count ${quoteCell(value)} as an event`,
    set: { 'data.event': setFilterValues(event, name, [...event[name], value]) },
  };
}

/** Words with one stem, or a slip apart. Codes such as 500 and 200, or v1.4.2 and v1.4.3, are meant to differ. */
function isAlike(value: string, expected: readonly string[]): boolean {
  const word = normalizeCell(value);
  if (word.length < STEM || /\d/.test(word)) return false;
  const candidates = expected.map(normalizeCell);
  return candidates.some((other) => other.slice(0, STEM) === word.slice(0, STEM) || distance(word, other) === 1);
}
