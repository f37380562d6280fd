import { SummaryRowDetector } from '../validation/summary-rows';
import { DataError, quoteCell } from '../error';
import { getExposureKey, type DataSeries } from '../request';
import type { DataTable } from '../table/table';
import { createTrialReader } from './trials';

/** The numeric fields of a row, for every data kind but `times`. A field is NaN if its cell is empty or unused. */
export interface ParsedRow {
  row: number;
  /** From the file's time column. */
  time: number;
  amount: number;
  exposure: number;
  intensity: number;
  baselineAmount: number;
  baselineExposure: number;
  /** True if the row belongs to the baseline arm only. */
  isBaseline: boolean;
}

/** Parses rows in file order. Valid for one pass. */
export interface RowParser {
  /** Leaves `time` as NaN, for the caller to set. */
  parseRow(cells: readonly string[], row: number): ParsedRow;
  /** Call after the last row. */
  finish(): void;
}

export function createRowParser(table: DataTable): RowParser {
  const { request, mainColumn } = table;
  const { baseline, kind } = request;
  const summaryRows = new SummaryRowDetector(table);
  const trialReader = kind === 'event' ? createTrialReader(table) : null;
  const readExposure = createExposureReader(table, request);
  const readIntensity = createAuxiliaryReader(table, request.intensity, 'data.intensity');
  const baselineColumn = baseline && table.getColumn(baseline.column, `${baseline.section}.${baseline.kind}`);
  const readBaselineExposure = baseline && createExposureReader(table, baseline);
  return {
    parseRow(cells, row) {
      const amount = trialReader ? trialReader.read(cells) : mainColumn.readNumber(cells);
      const isObserved = !Number.isNaN(amount);
      if (isObserved && !trialReader) summaryRows.addRow(cells, row, amount);
      const baselineAmount = baselineColumn ? baselineColumn.readNumber(cells) : NaN;
      return {
        row,
        time: NaN,
        amount,
        exposure: readExposure(cells, isObserved),
        intensity: readIntensity(cells, isObserved),
        baselineAmount,
        baselineExposure: readBaselineExposure ? readBaselineExposure(cells, !Number.isNaN(baselineAmount)) : NaN,
        isBaseline: table.isBaseline?.(cells) ?? false,
      };
    },
    finish: () => (trialReader ?? summaryRows).finish(),
  };
}

type AuxiliaryReader = (cells: readonly string[], isRequired: boolean) => number;

function createExposureReader(table: DataTable, series: DataSeries): AuxiliaryReader {
  const key = getExposureKey(series);
  const readValue = createAuxiliaryReader(table, series.exposure, key);
  return (cells, isRequired) => {
    const exposure = readValue(cells, isRequired);
    if (exposure < 0) throw new DataError('data-negative', `The exposure ${exposure} is negative.`, { key });
    return exposure;
  };
}

/** Returns a reader of an exposure or intensity. `source` is a column name, or a constant for all rows. */
function createAuxiliaryReader(table: DataTable, source: string | number | null, key: string): AuxiliaryReader {
  if (typeof source !== 'string') return () => source ?? NaN;
  const column = table.getColumn(source, key);
  return (cells, isRequired) => {
    const value = column.readNumber(cells);
    if (!isRequired || !Number.isNaN(value)) return value;
    throw createEmptyCellError(source, key);
  };
}

export function createEmptyCellError(columnName: string, key: string): DataError {
  const message = `${quoteCell(columnName)} is empty, but the observation beside it is not.`;
  return new DataError('data-missing', message, { key });
}
