/** What a model observes: events in time, a signal, pass/fail trials, or events in two arms. */
export type MeasureKind = 'events' | 'signal' | 'trials' | 'arms';

/** A cumulative column: `totals` starts from 0, and `counter` from the value in its first row. */
export type CumulativeKind = 'totals' | 'counter';

/** The spec key that names the column of observations. */
export type DataKind = 'times' | 'gaps' | 'counts' | 'values' | 'means' | 'event' | CumulativeKind;

export type DateOrder = 'day-first' | 'month-first';
export type RowOrder = 'oldest-first' | 'newest-first';

/** A heuristic check that a file matches its spec. `data.as_is` disables a check by this name. */
export type ValidationCheck =
  | 'running-total'
  | 'first-row'
  | 'outlier'
  | 'total-row'
  | 'repeated-times'
  | 'repeated-hour'
  | 'time-of-day'
  | 'late-start'
  | 'nothing-watched'
  | 'empty-cells'
  | 'no-match';

/** Maps column names to accepted values. A row matches if it has an accepted value in every column. */
export type RowFilter = Readonly<Record<string, readonly string[]>>;

/** A column of observations, with its exposure. */
export interface DataSeries {
  /** The spec section that describes the series. */
  section: 'data' | 'data.baseline';
  kind: DataKind;
  column: string;
  /** A column name, or a constant for all rows. */
  exposure: string | number | null;
  /** Null unless the exposure column is cumulative. */
  cumulativeExposure: CumulativeKind | null;
}

/** A spec's `data` section. */
export interface DataRequest extends DataSeries {
  file: string;
  measure: MeasureKind;
  /** With `times`: further columns whose cells are appended to each timestamp. */
  joinedColumns: readonly string[];
  /** A column name, or a constant for all rows. */
  intensity: string | number | null;
  baseline: DataSeries | null;
  /** Selects the baseline arm's rows, if the two arms share their columns and have separate rows. */
  baselineWhere: RowFilter | null;
  /** The name of the column of unit ids, or the number of units that run together. */
  units: string | number | null;
  where: RowFilter;
  skip: RowFilter;
  event: RowFilter | null;
  /** The columns that together form each row's timestamp. */
  clock: readonly string[] | null;
  order: RowOrder | null;
  /** A number, or the text of a date. */
  start: string | number | null;
  /** Like `start`, or `now`. */
  end: string | number | null;
  timeUnit: string | null;
  timeZone: string | null;
  dates: DateOrder | null;
  decimal: 'point' | 'comma' | null;
  percent: 'hundredths' | 'points' | null;
  missing: readonly string[];
  asIs: readonly ValidationCheck[];
  looks: 'planned' | 'rows';
  final: boolean;
}

export function getExposureKey({ section, cumulativeExposure }: DataSeries): string {
  return `${section}.exposure${cumulativeExposure ? `.${cumulativeExposure}` : ''}`;
}

/** Whether a row's length is the time since the previous row. If not, the times of the rows give only their order. */
export function usesElapsedTime({ exposure, kind, measure }: DataRequest): boolean {
  return exposure === null && kind !== 'gaps' && (measure === 'events' || measure === 'signal');
}

/** The scale of the data under the hypotheses. Used only to check and parse a file, never for the verdict. */
export interface DataExpectation {
  /** The smaller and the larger hypothesized mean per unit of exposure, at intensity 1. */
  minMean: number;
  maxMean: number;
  /** The standard deviation of a signal over one unit of time. */
  noise: number;
  /** The design's intensity. */
  intensity: number;
}

/** A data file that can be read from its start any number of times. */
export interface DataSource {
  /** The name used in messages. */
  name: string;
  byteLength: number;
  readChunks(): Iterable<Uint8Array>;
  /** True if more data are known to be coming. */
  isGrowing?: boolean;
  /** If the last row has no line end, this may block to see whether more is written. */
  isLastRowComplete?(): boolean;
}

/** Opens the file that a spec names, or returns an error message. */
export type DataOpener = (file: string) => DataSource | string;
