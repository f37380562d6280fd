import { DataError, isGarbled, MissingColumnError, quoteCell } from '../error';
import type { DataSource } from '../request';
import { isEmptyRow, parseRows, readText, type TableBody } from './csv';

/** In order of preference. The first wins for a single column, so its commas are read as decimal marks. */
const SEPARATORS = [';', '\t', ',', '|', ' '];
const SAMPLE_LINES = 200;
const SAMPLE_CHARACTERS = 1_000_000;
/** Header detection treats a quotation mark that stays open for more lines than this as unmatched. */
const MAX_LINES_PER_ROW = 12;

/** Matches bracketed text, a unit symbol, a ratio of units, a line of dashes or a common unit name. */
const UNIT_PATTERN =
  /^[[(].*[\])]$|[°%µμΩ]|^[a-z]+\d?\/[a-z]{2,}|^[-+=| ]{3,}$|^(?:[mk]?[sgmvawk]|h|hrs?|hours|min|minutes|sec|seconds|days|pa|kpa|bar|psi|ppm|deg ?[cf]|counts?|avg|smp)$/i;

export interface TableLayout extends TableBody {
  names: string[];
  /** The non-empty rows above the header. */
  titles: string[][];
  /** The first non-empty rows below the header. */
  sample: string[][];
}

/** Returns the layout with the most likely header row, or undefined if no row looks like a header. */
export function detectLayout(source: DataSource): TableLayout | undefined {
  return selectBestLayout(listCandidateLayouts(readPrefix(source)));
}

/** Returns the layout whose header has column `name`, skipping title rows. `key` is the spec key, for errors. */
export function findLayout(source: DataSource, name: string, key: string): TableLayout {
  const prefix = readPrefix(source);
  if (prefix.trim() === '') {
    const message = 'The file is empty. Even with nothing observed yet, it needs its header row.';
    throw new DataError('data-empty', message, { isTransient: true });
  }
  const layouts = listCandidateLayouts(prefix);
  const headers = layouts.filter(({ names }) => names.some((other) => isSameName(other, name)));
  const layout = headers.find((header) => !isTitle(header, headers, name));
  if (layout) return layout;
  if (isGarbled(prefix)) {
    const message = `No column ${quoteCell(name)} was found, and the file is not UTF-8 text. Save it as "CSV UTF-8".`;
    throw new DataError('data-encoding', message);
  }
  const { names = [], sample = [] } = selectBestLayout(layouts) ?? {};
  throw new MissingColumnError(name, names.filter(Boolean), { key, isTransient: sample.length < 2 });
}

/** Returns the index of column `name`. Case and whitespace matter only if several columns match. */
export function findColumnIndex({ names, rowsAbove }: TableLayout, name: string, key: string): number {
  const matches = names.flatMap((other, index) => (isSameName(other, name) ? [index] : []));
  const exactMatches = matches.filter((index) => names[index] === name);
  if (matches.length === 0) throw new MissingColumnError(name, names.filter(Boolean), { key });
  if (matches.length === 1) return matches[0];
  if (exactMatches.length === 1) return exactMatches[0];
  const message = `Columns ${matches[0] + 1} and ${matches[1] + 1} are both called ${quoteCell(name)}. Rename one of them.`;
  throw new DataError('data-column', message, { key, row: rowsAbove });
}

/** Normalizes `text` for comparison: ignores case, extra whitespace, format characters and a word's final period. */
export function normalizeCell(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=\p{L})\.$/u, '')
    .toLowerCase();
}

export function isSameName(first: string, second: string): boolean {
  return normalizeCell(first) === normalizeCell(second);
}

function readPrefix(source: DataSource): string {
  let prefix = '';
  for (const { text } of readText(source)) {
    prefix += text;
    if (prefix.length > SAMPLE_CHARACTERS || prefix.split('\n', SAMPLE_LINES + 1).length > SAMPLE_LINES) break;
  }
  return prefix.split('\n', SAMPLE_LINES).join('\n');
}

/** Returns a layout for each row as the header with each separator, sorted topmost first, then widest first. */
function listCandidateLayouts(prefix: string): TableLayout[] {
  return SEPARATORS.filter((separator, index) => index === 0 || prefix.includes(separator))
    .flatMap((separator) => listLayoutsForSeparator(prefix, separator))
    .filter((layout) => layout.separator !== ' ' || isAlignedBySpaces(layout))
    .sort((first, second) => first.linesAbove - second.linesAbove || second.names.length - first.names.length);
}

function listLayoutsForSeparator(prefix: string, separator: string): TableLayout[] {
  const lines = prefix.split('\n');
  const nonEmptyRows: { cells: string[]; linesAbove: number; rowsAbove: number }[] = [];
  for (let line = 0, row = 1; line < lines.length; row++) {
    const { cells, lineCount } = parseRowAtLine(lines, line, separator);
    line += lineCount;
    if (!isEmptyRow(cells)) nonEmptyRows.push({ cells, linesAbove: line, rowsAbove: row });
  }
  const rows = nonEmptyRows.map(({ cells }) => cells);
  return nonEmptyRows.map(({ cells, ...offsets }, index) => {
    const names = cells.map((cell) => cell.trim());
    return { separator, ...offsets, names, titles: rows.slice(0, index), sample: rows.slice(index + 1) };
  });
}

/** A title need not be valid CSV, so a line with unbalanced quotes is parsed as one cell. */
function parseRowAtLine(lines: string[], firstLine: number, separator: string): { cells: string[]; lineCount: number } {
  if (separator !== ' ' && !lines[firstLine].includes('"'))
    return { cells: lines[firstLine].split(separator), lineCount: 1 };
  for (let lineCount = 1; lineCount <= MAX_LINES_PER_ROW; lineCount++) {
    const { data, errors } = parseRows(lines.slice(firstLine, firstLine + lineCount).join('\n'), separator);
    if (errors.length === 0) return { cells: data[0] ?? [''], lineCount };
    if (errors[0].code !== 'MissingQuotes') break;
  }
  return { cells: [lines[firstLine]], lineCount: 1 };
}

/** Names and titles contain spaces too, so spaces separate only if nothing else does and the cell counts agree. */
function isAlignedBySpaces({ names, sample }: TableLayout): boolean {
  if (sample.length === 0 || sample[0].length !== names.length || /[;\t,|]/.test(names.join(''))) return false;
  return sample[0].some(startsLikeNumber) && !/^\d+:\d/.test(sample[0][1]);
}

export function startsLikeNumber(cell: string): boolean {
  return /^\s*[-+−]?[.,]?\d/.test(cell);
}

export function isUnit(cell: string): boolean {
  return UNIT_PATTERN.test(cell.trim());
}

/** Whether a row containing `name` is a title: no number lies below that cell before the next row containing `name`. */
function isTitle({ names, sample, linesAbove }: TableLayout, headers: TableLayout[], name: string): boolean {
  const next = headers.find((other) => other.linesAbove > linesAbove);
  if (!next || next.names.join() === names.join()) return false;
  const index = names.findIndex((other) => isSameName(other, name));
  return !sample.slice(0, -next.sample.length - 1).some((cells) => startsLikeNumber(cells[index] ?? ''));
}

function selectBestLayout(layouts: TableLayout[]): TableLayout | undefined {
  const scores = layouts.map(computeHeaderScore);
  const bestScore = Math.max(...scores);
  return bestScore > 0 ? layouts[scores.indexOf(bestScore)] : undefined;
}

/** Scores a header as `wordCount` × (1 + the numeric rows of its width), if they follow it or its unit rows. */
function computeHeaderScore({ names, sample }: TableLayout): number {
  const wordCount = names.filter((name) => name !== '' && !startsLikeNumber(name)).length;
  const isDataRow = (cells: string[]): boolean =>
    cells.length >= names.length && isEmptyRow(cells.slice(names.length)) && cells.some(startsLikeNumber);
  const firstDataIndex = sample.findIndex((cells) => cells.some(startsLikeNumber));
  const precedesData =
    firstDataIndex === 0 || (firstDataIndex > 0 && sample[0].length === names.length && sample[0].some(isUnit));
  return wordCount * (1 + (precedesData ? sample.filter(isDataRow).length : 0));
}
