import type { MonitoredRun } from '../core/index';

/** Metadata of the data file of a run. */
export interface DataFileInfo {
  name: string;
  /** Returns the hexadecimal digest of the bytes that were analyzed. Reads the file again. */
  computeSha256(): string;
  /** The number of units on test, if the spec gives `data.units`. The run's time is then their total time on test. */
  units: number | null;
  /** With `units`: the elapsed clock time at the verdict, or at the end of the data. */
  clockTime: number | null;
  /** The same instant as a date, if the data have dates. */
  date: string | null;
  /** The number of a last row that is excluded because it is still being written. */
  incompleteRow: number | null;
}

export interface DataRun extends MonitoredRun {
  file: DataFileInfo;
  /** True if the file has one row so far, and a second is needed to infer the row length. */
  needsSecondRow: boolean;
}
