import type { Estimate } from '../inference/estimates';
import type { Hypothesis, PerHypothesis } from '../model/model';
import type { LimitRow } from '../plan/limit-table';
import type { StoppingPlan } from '../plan/stopping-plan';
import type { Dispersion } from './dispersion';
import type { ObservedPath } from './path-recorder';

/** What the test as run does, where that is not what the design does: at the file's looks, and then those to come. */
export interface BatchResult {
  /** Of a row; the mean where they differ, and 0 for event times. */
  length: number;
  equalLengths: boolean;
  h0: BatchPerformance;
  h1: BatchPerformance;
  /** True where looks were so frequent that some were joined: the figures are then good to about 0.5%. */
  approximate: boolean;
}

export interface BatchPerformance {
  errorProbability: number;
  meanTime: number;
}

/** The `run` group of a result. Rows are numbered as in a spreadsheet. */
export interface RunResult {
  verdict: Hypothesis | 'continue';
  /** Since the start: when the test stopped, or has got to. */
  time: number;
  /** The last row that was used. */
  row: number | null;
  rowsUsed: number;
  /** After the verdict. */
  rowsIgnored: number;
  /** Skipped, with nothing in the chosen column. */
  rowsEmpty: number;
  rowsBeforeStart: number | null;
  rowsAfterEnd: number | null;
  /** With times or gaps: whether observation is assumed to have ended at the last event. */
  endAssumed: boolean | null;
  /** X at `time`. */
  observed: number;
  /** P(H1) at `time`. */
  posterior: number;
  /** The d to report; null while the test continues. */
  decision: number | null;
  /** While the test continues: the expected time to its end, given the data. */
  timeToGo: number | null;
  /** With rows: the limits for X at the first looks that the file reaches, verdict or not. */
  looks: LimitRow[] | null;
  batches: BatchResult | null;
  /** After a verdict: the probability under H0 of an outcome at least as far toward H1. */
  pValue: number | null;
  estimate: Estimate;
  /** Null unless the data vary more than the model allows. */
  dispersion: Dispersion | null;
  /** With a control policy, while the test continues: the intensity to use next. */
  nextIntensity: number | null;
}

/** A test applied to data. */
export interface MonitoredRun {
  result: RunResult;
  path: ObservedPath;
  /** The design's or, if that exceeds an error target without its randomization, one that meets it. */
  plan: StoppingPlan;
  /** For charts: the limits at past and predicted looks, subsampled. Null if they are those of `plan`. */
  limits: LimitRow[] | null;
  /** The target error probability under each hypothesis. */
  errorTargets: PerHypothesis;
  /** True where the verdict came because the data were final. */
  endedEarly: boolean;
  /** P(H0) and P(H1), each to full relative accuracy. */
  posterior: PerHypothesis;
  /** False where time passed after the last row that was used. */
  endsAtRow: boolean;
  /** True where rows were observed at another intensity than the design's. */
  offDesign: boolean;
  /** The column of dates by which the file was read from the bottom up. */
  reversedBy: string | null;
  /** The first empty line among a lone column's gaps or totals, where a missing value would move every later time. */
  emptyLineRow: number | null;
  /** True where the last row that was used has no line end, as when it is still being written. */
  lastRowUnfinished: boolean;
}
