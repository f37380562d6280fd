// Completions from a spec's data file: its column names and their values.
import { DataError } from '../../data/error';
import type { DataSource } from '../../data/request';
import { isEmptyRow, readBlocks } from '../../data/table/csv';
import { detectLayout, isSameName, type TableLayout } from '../../data/table/layout';
import { DistinctValues } from '../../data/table/row-filter';
import type { CursorContext, ScanResult } from './cursor';

export interface DataSuggestion {
  label: string;
  kind: 'column' | 'value';
  detail: string;
}

/** Matches the row-filter sections, whose keys are column names and whose values are cell values. */
const FILTER_PATH_PATTERN = /^data\.(?:where|skip|event|baseline\.where)(?:$|\.(.*))/;
const MAX_DISTINCT_VALUES = 50;
/** Bounds the latency of completion, yet reaches a second series that starts late in the file (heuristic). */
const MAX_SCANNED_ROWS = 50_000;

export function needsDataFile({ path, expects, definition }: CursorContext): boolean {
  const match = FILTER_PATH_PATTERN.exec(path);
  if (match) return (expects === 'key') === (match[1] === undefined);
  return expects === 'value' && (definition.leaf?.typeName.includes('column') ?? false);
}

/** Returns [] if the file cannot be read: the spec's diagnostics report the cause. */
export function listDataSuggestions(scan: ScanResult & { cursor: CursorContext }, data: DataSource): DataSuggestion[] {
  const { path, expects } = scan.cursor;
  try {
    const layout = detectLayout(data);
    if (!layout) return [];
    const column = FILTER_PATH_PATTERN.exec(path)?.[1];
    if (column !== undefined) return listColumnValues(column, layout, data);
    return layout.names
      .map((name, index): DataSuggestion => {
        const example = layout.sample.at(0)?.[index]?.trim();
        const detail = `A column of ${data.name}${example ? `, such as ${example.slice(0, 40)}` : ''}`;
        return { label: name, kind: 'column', detail };
      })
      .filter(({ label }) => label !== '' && !(expects === 'key' && scan.values.has(`${path}.${label}`)));
  } catch (error) {
    if (error instanceof DataError) return [];
    throw error;
  }
}

function listColumnValues(column: string, layout: TableLayout, data: DataSource): DataSuggestion[] {
  const index = layout.names.findIndex((name) => isSameName(name, column));
  if (index < 0) return [];
  const distinct = new DistinctValues(MAX_DISTINCT_VALUES);
  let rowsRead = 0;
  for (const { rows } of readBlocks(data, layout)) {
    const isUnderLimit = rows.every((cells) => isEmptyRow(cells) || distinct.add(cells[index] ?? ''));
    if (!isUnderLimit || (rowsRead += rows.length) > MAX_SCANNED_ROWS) break;
  }
  const detail = `A value of ${layout.names[index]} in ${data.name}`;
  return distinct.values
    .filter((label) => label !== '' && !isSameName(label, column))
    .map((label) => ({ label, kind: 'value', detail }));
}
