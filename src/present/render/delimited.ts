import type { Chart, HeatMap } from '../chart';
import type { Table } from '../summary';
import { sanitizeLine } from './sanitize';

const NUMBER = /^[-−]?\d+(\.\d+)?(e[-+]?\d+)?%?$/;
/** Positions where a spreadsheet would start a formula. Some locales also start a cell after each semicolon. */
const FORMULA_START = /(?<=^|;)(?=[\s"]*[-+=@＋－＝＠])/g;

/** Keeps numbers numeric, and prefixes an apostrophe to text that a spreadsheet would evaluate as a formula. */
export function escapeCsvCell(text: string): string {
  if (NUMBER.test(text)) return text.replace('−', '-');
  const escaped = sanitizeLine(text).replace(FORMULA_START, "'");
  return /[",;]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** Starts with a byte order mark: without it, Excel uses the system code page and garbles Greek letters. */
export function renderTableCsv(table: Table): string {
  return `\ufeff${joinCells(table, ',')}`;
}

/** For the clipboard. Spreadsheets apply CSV quoting to pasted cells. */
export function renderTableTsv(table: Table): string {
  return joinCells(table, '\t');
}

function joinCells({ columns, rows }: Table, separator: string): string {
  return [columns, ...rows].map((cells) => `${cells.map(escapeCsvCell).join(separator)}\n`).join('');
}

/** Returns a chart's data at full precision, one row per point, even if it is drawn as both a marker and a line. */
export function convertChartToTable({ id, title, x, y, series, heatMap }: Chart): Table {
  if (heatMap) return { id, title, columns: [x.label, y.label, heatMap.label], rows: listHeatMapRows(heatMap) };
  const rows = series.flatMap((curve) =>
    curve.y.flatMap((value, index) => (value === null ? [] : [[curve.label, String(curve.x[index]), String(value)]])),
  );
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  return { id, title, columns: ['Series', x.label, y.label], rows: [...distinct.values()] };
}

function listHeatMapRows({ x, y, cells }: HeatMap): string[][] {
  return cells.flatMap((values, row) => values.map((value, column) => [x[column], y[row], value].map(String)));
}
