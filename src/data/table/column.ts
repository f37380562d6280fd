import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { getSecondsPerUnit } from '../../numerics/time-units';
import { DataError, isGarbled, quoteCell } from '../error';
import { createAmbiguityFixes, createMissingValueFix } from '../quick-fixes';
import type { DataExpectation, DataRequest } from '../request';
import type { TableLayout } from './layout';
import { detectDecimalMark, parseCellNumber, parseLenientNumber, splitUnit, type DecimalMark } from './numbers';

const MISSING_TOKENS = ['null', 'nan', 'n/a', 'na', '#n/a', '\\n'];
const MAX_MISSING_TOKEN_LENGTH = 4;
const ZERO_CHAR_CODE = 48;
const INTEGER_PATTERN = /^[-+]?\d+$/;
const DATE_PATTERN = /^\d{1,4}([-/.])\d\d?\1\d{1,4}\b/;
const DECIMAL_MARKS = { point: '.', comma: ',' } as const;
/** Suffixes for thousands, millions and billions, as dashboards write them. After a space, K is the kelvin. */
const MULTIPLIER_SUFFIX = /(?:\d[kmbg]|\s(?:k|M|B|bn|Mil|Mio|Tsd))$|\d[KMBG]$/;
/** A value more than this many standard deviations from both hypotheses is taken to be in another unit (heuristic). */
const MAX_PLAUSIBLE_Z_SCORE = 6;

/** The members of `DataTable` that a column needs. */
interface ParentTable {
  request: DataRequest;
  expectation: DataExpectation;
  layout: TableLayout;
  mainColumn: DataColumn;
  scanRows(visit: (cells: string[]) => boolean): void;
}

/** A column of a table, or several whose cells are joined by spaces. Its numbers share a decimal mark and a unit. */
export class DataColumn {
  readonly name: string;
  private readonly missingTexts: ReadonlySet<string>;
  private readonly missingNumbers: readonly number[];
  /** From `data.decimal`, or else null until a cell determines it. */
  private mark: DecimalMark | null;
  private firstNumber: { cell: string; unit: string } | null = null;
  /** The factor that converts from the first cell's unit to the spec's. */
  private scale = 1;

  constructor(
    private readonly table: ParentTable,
    readonly indices: readonly number[],
    /** The spec key that names the column. */
    readonly key: string,
  ) {
    const { request, layout } = table;
    this.name = indices.map((index) => layout.names[index]).join(' ');
    this.missingTexts = new Set([...MISSING_TOKENS, ...request.missing.map((text) => text.toLowerCase())]);
    this.missingNumbers = request.missing.map(parseLenientNumber);
    this.mark = request.decimal && DECIMAL_MARKS[request.decimal];
  }

  /** Returns the trimmed cell, or the empty string for a missing value. */
  readText(cells: readonly string[]): string {
    const { indices } = this;
    if (indices.length === 1) return this.readCell(cells, indices[0]);
    const parts = indices.map((index) => this.readCell(cells, index));
    return parts.includes('') ? '' : parts.join(' ');
  }

  /** Returns NaN for a missing value. */
  readNumber(cells: readonly string[]): number {
    const text = this.readText(cells);
    if (text === '') return NaN;
    const value = this.parseCell(text);
    return this.missingNumbers.length > 0 && this.missingNumbers.includes(value) ? NaN : value;
  }

  private readCell(cells: readonly string[], index: number): string {
    const cell = (cells[index] ?? '').trim();
    const mayBeMissing =
      this.missingNumbers.length > 0 || (cell.length <= MAX_MISSING_TOKEN_LENGTH && cell > '9') || cell[0] === '#';
    return mayBeMissing && this.missingTexts.has(cell.toLowerCase()) ? '' : cell;
  }

  private parseCell(cell: string): number {
    if (this.firstNumber?.unit === '') {
      // Most counts are a single digit.
      if (cell.length === 1 && cell >= '0' && cell <= '9') return cell.charCodeAt(0) - ZERO_CHAR_CODE;
      const value = this.parseValue(cell);
      if (Number.isFinite(value)) return value;
    }
    const [numberText, unit] = splitUnit(cell);
    const value = this.parseValue(numberText);
    if (!Number.isFinite(value)) {
      const quickFixes = /\d/.test(cell) ? [] : [createMissingValueFix(this.table.request, cell)];
      const message = `${quoteCell(cell)} ${this.describeParseFailure(cell, numberText, value)}`;
      throw new DataError('data-number', message, { key: this.key, quickFixes });
    }
    if (this.firstNumber === null) {
      if (unit !== '') this.scale = this.getUnitScale(unit, value, cell);
      this.firstNumber = { cell, unit };
    }
    if (unit === this.firstNumber.unit) return value * this.scale;
    const message = `${quoteCell(cell)} is not in the same unit as ${quoteCell(this.firstNumber.cell)}. Export the column as plain numbers.`;
    throw new DataError('data-number', message, { key: this.key });
  }

  private parseValue(numberText: string): number {
    if (INTEGER_PATTERN.test(numberText)) return Number(numberText);
    this.mark ??= detectDecimalMark(numberText) ?? this.resolveAmbiguousMark(numberText);
    return parseCellNumber(numberText, this.mark ?? '.');
  }

  private resolveAmbiguousMark(numberText: string): DecimalMark | null {
    const [point, comma] = [parseCellNumber(numberText, '.'), parseCellNumber(numberText, ',')];
    if (!(Math.abs(point - comma) > 0)) return null;
    const mark = this.inferDecimalMark(numberText);
    if (mark !== null) return mark;
    const [small, large] = [point, comma].sort((a, b) => Math.abs(a) - Math.abs(b));
    const message = `${quoteCell(numberText)} may mean ${small} or ${large}, and no other cell of its column tells which. Say so with data.decimal.`;
    const quickFixes = createAmbiguityFixes(numberText, 'data.decimal', { point, comma });
    throw new DataError('data-ambiguous', message, { key: this.key, quickFixes, isTransient: true });
  }

  /** Returns the part of the error message that follows the quoted cell. */
  private describeParseFailure(cell: string, numberText: string, value: number): string {
    if (!Number.isNaN(value)) return 'is too large a number.';
    if (isGarbled(cell)) return 'is not UTF-8 text. Save the file as "CSV UTF-8".';
    if (DATE_PATTERN.test(cell)) return 'is a date, not a number. Dates go under data.times or data.clock.';
    const mark = detectDecimalMark(numberText);
    if (mark === null) return 'is not a number. If it stands for no observation, list it under data.missing.';
    const [actual, expected] = mark === '.' ? ['point', 'comma'] : ['comma', 'point'];
    const source = this.table.request.decimal ? 'data.decimal says' : "the column's other numbers have a decimal";
    return `has a decimal ${actual}, but ${source} ${expected}.`;
  }

  /** Infers the decimal mark from the column's cells. Other columns can make it ambiguous, but never decide it. */
  private inferDecimalMark(ambiguousText: string): DecimalMark | null {
    const { separator, sample, names } = this.table.layout;
    if (separator === ',' && ambiguousText.includes('.')) return '.';
    let mark: DecimalMark | null = null;
    let hasHundreds = false;
    this.table.scanRows((cells) => {
      const [numberText] = splitUnit(this.readText(cells));
      hasHundreds ||= /^-?[1-9]\d\d$/.test(numberText);
      mark = detectDecimalMark(numberText);
      return mark === null;
    });
    if (mark) return mark;
    // Assume a decimal point unless something suggests decimal commas, such as semicolons, or 987 beside 1.234.
    const hasDecimalCommas = sample.some((cells) => cells.some((cell) => detectDecimalMark(cell.trim()) === ','));
    const mayUseComma = hasDecimalCommas || hasHundreds || (separator === ';' && names.length > 1);
    return ambiguousText.includes('.') && !mayUseComma ? '.' : null;
  }

  private getUnitScale(unit: string, value: number, cell: string): number {
    const { measure, timeUnit } = this.table.request;
    const isSignalValue = measure === 'signal' && this === this.table.mainColumn;
    if (isSignalValue && unit === '%') return this.inferPercentScale(value, cell);
    const [cellUnitSeconds, specUnitSeconds] = [getSecondsPerUnit(unit), getSecondsPerUnit(timeUnit)];
    if (!isSignalValue && cellUnitSeconds && specUnitSeconds) return cellUnitSeconds / specUnitSeconds;
    if (unit !== '%' && !MULTIPLIER_SUFFIX.test(cell)) return 1;
    const message = `${quoteCell(cell)} is not a plain amount. Export the column without ${quoteCell(unit)}, in full figures.`;
    throw new DataError('data-number', message, { key: this.key });
  }

  /** Returns 0.01 or 1: `data.percent` if given, else the only scale that puts `value` near the hypotheses. */
  private inferPercentScale(value: number, cell: string): number {
    const { percent, kind } = this.table.request;
    const scales = { hundredths: 0.01, points: 1 };
    if (percent) return scales[percent];
    const { minMean, maxMean, noise } = this.table.expectation;
    const [min, max] = [minMean - MAX_PLAUSIBLE_Z_SCORE * noise, maxMean + MAX_PLAUSIBLE_Z_SCORE * noise];
    const plausibleScales = Object.values(scales).filter((scale) => value * scale > min && value * scale < max);
    if (plausibleScales.length === 1 && (kind === 'values' || kind === 'means')) return plausibleScales[0];
    const [hundredths, points] = Object.values(scales).map((scale) => roundToSignificantDigits(value * scale, 15));
    const quickFixes = createAmbiguityFixes(cell, 'data.percent', { hundredths, points });
    const message = `${quoteCell(cell)} may be meant in hundredths or in percentage points. Say which with data.percent.`;
    throw new DataError('data-ambiguous', message, { key: this.key, quickFixes });
  }
}
