import Papa from 'papaparse';
import { DataError } from '../error';
import type { DataSource } from '../request';

const MAX_ROW_LENGTH = 1_000_000;
/** Small enough that a block's rows are collected in V8's young generation, whatever the source's chunk size. */
const BLOCK_BYTES = 1 << 14;

/** Replaces a line of just "", which the parser would confuse with an empty line. It trims to the empty string. */
export const EMPTY_CELL_SENTINEL = '\u2003';

/** Consecutive rows of a file. */
interface RowBlock {
  rows: string[][];
  /** The fraction of the file read so far. */
  fraction: number;
  /** True for a last row that has no line end. */
  isUnterminated: boolean;
}

/** Yields the file in pieces, decoded as UTF-8, with line ends normalized to LF. */
export function* readText(source: DataSource): Generator<{ text: string; fraction: number }> {
  const decoder = new TextDecoder();
  let bytesRead = 0;
  let isAfterCr = false;
  for (const chunk of readSourceChunks(source)) {
    for (let offset = 0; offset < chunk.length; offset += BLOCK_BYTES) {
      const bytes = chunk.subarray(offset, offset + BLOCK_BYTES);
      const decoded = decoder.decode(bytes, { stream: true });
      const text = isAfterCr && decoded.startsWith('\n') ? decoded.slice(1) : decoded;
      isAfterCr = decoded.endsWith('\r');
      bytesRead += bytes.length;
      const fraction = Math.min(bytesRead / source.byteLength, 1);
      yield { text: text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text, fraction };
    }
  }
  yield { text: decoder.decode(), fraction: 1 };
}

/** Yields the chunks of `source`. Throws a `DataError` if the file was locked or deleted after it was opened. */
export function* readSourceChunks(source: DataSource): Generator<Uint8Array> {
  try {
    yield* source.readChunks();
  } catch (error) {
    throw new DataError('data-file', `The file cannot be read just now: ${(error as Error).message}`);
  }
}

export function parseRows(text: string, separator: string): Papa.ParseResult<string[]> {
  const marked = text.includes('""') ? text.replace(/^""$/gm, EMPTY_CELL_SENTINEL) : text;
  // The parser's "fast mode" splits strings, which V8 does at half the speed of its ordinary scan.
  return Papa.parse(stripPadding(marked, separator), { delimiter: separator, newline: '\n', fastMode: false });
}

/** Strips spaces before an opening quote, which must start its cell, and collapses runs of separating spaces. */
function stripPadding(text: string, separator: string): string {
  if (separator === ' ') return text.replace(/ +/g, ' ').replace(/^ | $/gm, '');
  const stripped = text.includes(' "') ? text.replace(new RegExp(`(^|[${separator}]) +"`, 'gm'), '$1"') : text;
  // The parser skips spaces after a closing quote, except at the end of its input.
  return stripped.endsWith(' ') && stripped.trimEnd().endsWith('"') ? stripped.replace(/" +$/, '"') : stripped;
}

/** The separator and the start of a table's data rows. */
export interface TableBody {
  separator: string;
  /** The number of lines above the data rows, and of the CSV rows that those lines form. */
  linesAbove: number;
  rowsAbove: number;
}

/** Yields every row below the header, including empty ones, in constant memory. */
export function* readBlocks(source: DataSource, { separator, linesAbove, rowsAbove }: TableBody): Generator<RowBlock> {
  let buffer = '';
  let linesToSkip = linesAbove;
  let rowsRead = rowsAbove;
  for (const { text, fraction } of readText(source)) {
    buffer += text;
    for (; linesToSkip > 0 && buffer.includes('\n'); linesToSkip--) buffer = buffer.slice(buffer.indexOf('\n') + 1);
    if (text.includes('\n') && buffer.includes('\n')) {
      const { rows, rest } = parseCompleteRows(buffer, separator, rowsRead);
      buffer = rest;
      rowsRead += rows.length;
      yield { rows, fraction, isUnterminated: false };
    }
    if (buffer.length > MAX_ROW_LENGTH) {
      const message = 'The row runs on for over a million characters. Is a quotation mark never closed?';
      throw new DataError('data-quote', message, { row: rowsRead + 1 });
    }
  }
  if (buffer === '' || linesToSkip > 0) return;
  const { data, errors } = parseRows(buffer, separator);
  if (errors.length > 0 && !source.isGrowing) throw createQuoteError(errors[0], rowsRead);
  yield { rows: data, fraction: 1, isUnterminated: true };
}

function parseCompleteRows(text: string, separator: string, rowsBefore: number): { rows: string[][]; rest: string } {
  let cutIndex = text.lastIndexOf('\n');
  const { data, errors } = parseRows(text.slice(0, cutIndex), separator);
  if (errors.length === 0) return { rows: data.length > 0 ? data : [['']], rest: text.slice(cutIndex + 1) };
  if (errors[0].code !== 'MissingQuotes') throw createQuoteError(errors[0], rowsBefore);
  // The last row's quoted cell continues in the next block, so move `cutIndex` back to the start of that row.
  const lineCount = data[data.length - 1].join('').split('\n').length;
  for (let line = 0; line < lineCount; line++) cutIndex = text.lastIndexOf('\n', cutIndex - 1);
  return { rows: data.slice(0, -1), rest: text.slice(cutIndex + 1) };
}

function createQuoteError({ code, row = 0 }: Papa.ParseError, rowsBefore: number): DataError {
  const message =
    code === 'MissingQuotes'
      ? 'A quotation mark opens a cell and is never closed.'
      : 'A quoted cell is not closed where it ends. Close it, and double any quotation mark inside it.';
  return new DataError('data-quote', message, { row: rowsBefore + row + 1 });
}

export function isEmptyRow(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}
