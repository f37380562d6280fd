import type { Schedule } from '../../plan/schedule';

const BIN_COUNT = 40;
/** The bins cover this many times the mean stopping time. */
const RANGE_IN_MEANS = 4;
/** Bins end this fraction of their width late, so that rounding cannot move a look or the deadline into the next. */
const BIN_EDGE_MARGIN = 1e-6;

/** Simulated stopping times. A bin holds the times above its start, up to and including its end. */
export interface Histogram {
  binWidth: number;
  counts: number[];
  /** Runs that observed nothing. */
  immediateCount: number;
  /** Runs that stopped after the last bin. */
  overflowCount: number;
}

/** Chooses bins for a plan with this mean time. With evenly spaced looks, each bin holds the same number of looks. */
export function createHistogram(schedule: Schedule, meanTime: number): Histogram {
  const end = Math.min(RANGE_IN_MEANS * meanTime, schedule.deadline ?? Infinity);
  const lookEvery = schedule.kind === 'periodic' ? schedule.every : null;
  const binWidth =
    lookEvery === null ? end / BIN_COUNT : lookEvery * Math.ceil(end / lookEvery / BIN_COUNT - BIN_EDGE_MARGIN);
  const counts = new Array<number>(getBinIndex(binWidth, end) + 1).fill(0);
  return { binWidth, counts, immediateCount: 0, overflowCount: 0 };
}

export function addToHistogram(histogram: Histogram, time: number): void {
  const bin = getBinIndex(histogram.binWidth, time);
  if (bin < histogram.counts.length) histogram.counts[bin]++;
  else histogram.overflowCount++;
}

export function getBinEnd({ binWidth }: Histogram, bin: number): number {
  return (bin + 1 + BIN_EDGE_MARGIN) * binWidth;
}

function getBinIndex(binWidth: number, time: number): number {
  return Math.max(Math.ceil(time / binWidth - BIN_EDGE_MARGIN), 1) - 1;
}
