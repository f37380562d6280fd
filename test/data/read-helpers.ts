import type { Batch } from '../../src/core/index';
import { DataError } from '../../src/data/error';
import { readObservations } from '../../src/data/read';
import type { DataRequest, DataSource, DataExpectation } from '../../src/data/request';
import { DataTable } from '../../src/data/table/table';

export function createDataSource(content: string | Uint8Array, chunkBytes = Infinity): DataSource {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return {
    name: 'data.csv',
    byteLength: bytes.length,
    *readChunks() {
      for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
    },
  };
}

// prettier-ignore
const DEFAULT_REQUEST = {
  file: 'data.csv', section: 'data', kind: 'values', column: 'x', joinedColumns: [], exposure: null, cumulativeExposure: null,
  intensity: null, baseline: null, baselineWhere: null, units: null, where: {}, skip: {}, event: null, clock: null, order: null, start: null,
  end: null, timeUnit: null, timeZone: null, dates: null, decimal: null, percent: null, missing: [], asIs: [],
  looks: 'planned', final: false,
} as const;

export type RequestOverrides = Partial<DataRequest> & { expected?: Partial<DataExpectation> };

/** Creates a table that reads column `x`. By default the hypotheses are so wide that no value is implausible. */
export function createTable(
  content: string | Uint8Array | DataSource,
  overrides: RequestOverrides = {},
  onProgress?: (fraction: number) => void,
) {
  const measure = ['values', 'means', undefined].includes(overrides.kind) || overrides.intensity ? 'signal' : 'events';
  const source = typeof content === 'object' && 'readChunks' in content ? content : createDataSource(content);
  const expected = { minMean: 0, maxMean: 1e9, noise: 1e6, intensity: 1, ...overrides.expected };
  return new DataTable(source, { ...DEFAULT_REQUEST, measure, ...overrides }, expected, onProgress);
}

/** Reads a table with an observer that stops after `maxObservations`. */
export function readData(
  content: string | Uint8Array | DataSource,
  overrides: RequestOverrides = {},
  maxObservations = Infinity,
) {
  const createObserver = () => {
    const received = { times: [] as number[], batches: [] as Batch[], end: null as number | null };
    return {
      received,
      onEvent: (time: number) => received.times.length < maxObservations && received.times.push(time) > 0,
      onBatch: (batch: Batch) => received.batches.length < maxObservations && received.batches.push(batch) > 0,
      onEnd: (time: number | null) => void (received.end = time),
    };
  };
  const { observer, ...result } = readObservations(createTable(content, overrides), {
    createEventObserver: createObserver,
    createBatchObserver: createObserver,
  });
  const { batches } = observer.received;
  return {
    ...result,
    ...observer.received,
    amounts: batches.map(({ amount }) => amount),
    lengths: batches.map(({ length }) => length),
  };
}

export function getReadError(...parameters: Parameters<typeof readData>): string {
  try {
    readData(...parameters);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    return `${error.code} at ${error.row}: ${error.message}`;
  }
  return 'no error';
}
