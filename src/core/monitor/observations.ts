/** Receives events in time order, with times measured from the start of observation. */
export interface EventObserver {
  /** False where the test had stopped before this event. */
  onEvent(time: number): boolean;
  /** A null `time` means that observation ended at the last event. */
  onEnd(time: number | null): void;
}

/** What was observed over an interval of time. */
export interface Batch {
  row: number;
  length: number;
  /** The number of events, or the signal's increment. */
  amount: number;
  /** How much of `length` passed in earlier rows that had no reading. */
  unobservedLength: number;
  /** The u in force; NaN for the design's. */
  intensity: number;
  /** With two arms: the new one's share of the exposure; NaN for the design's. */
  share: number;
}

/** Receives batches in time order. */
export interface BatchObserver {
  /** False where the test had stopped before this batch. */
  onBatch(batch: Batch): boolean;
}
