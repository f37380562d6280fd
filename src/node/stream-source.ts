import type { Readable } from 'node:stream';
import type { DataSource } from '../data/request';

/** Chunks that arrive within this interval are checked together, so that a file piped in at once is read in full. */
const DEBOUNCE_MS = 50;
/** A stream that never pauses is checked at this interval. */
const MAX_WAIT_MS = 1000;
/** Each check rereads all the data, so this many times its duration passes before the next: a 20% duty cycle. */
const COOLDOWN_FACTOR = 4;
/** Just above the limit of `DataTable`, so that it reports the error. */
const MAX_BYTES = 4e9 + 1;

type DataPredicate = (data: DataSource) => boolean;

/** Buffers `stream` until `isDone` returns true or the stream ends. Resolves to a message if reading fails. */
export function readStreamUntil(stream: Readable, name: string, isDone: DataPredicate): Promise<DataSource | string> {
  const chunks: Uint8Array[] = [];
  let byteLength = 0;
  let timer: NodeJS.Timeout | undefined;
  let [cooldownEnd, waitingSince] = [0, Infinity];
  const createSnapshot = (isGrowing: boolean): DataSource => {
    const copy = [...chunks];
    return { name, byteLength, isGrowing, readChunks: () => copy };
  };
  const { promise, resolve, reject } = Promise.withResolvers<DataSource | string>();
  const finish = (data: DataSource | string): void => {
    clearTimeout(timer);
    stream.destroy();
    resolve(data);
  };
  const checkDone = (): void => {
    const [data, startTime] = [createSnapshot(true), Date.now()];
    try {
      if (isDone(data)) finish(data);
    } catch (error) {
      stream.destroy();
      reject(error);
    }
    [cooldownEnd, waitingSince] = [Date.now() + COOLDOWN_FACTOR * (Date.now() - startTime), Infinity];
  };
  stream.on('data', (chunk: Uint8Array) => {
    chunks.push(chunk);
    byteLength += chunk.length;
    if (byteLength >= MAX_BYTES) return finish(createSnapshot(true));
    const now = Date.now();
    waitingSince = Math.min(waitingSince, now);
    if (timer && now > Math.max(waitingSince + MAX_WAIT_MS, cooldownEnd)) return;
    clearTimeout(timer);
    timer = setTimeout(checkDone, Math.max(DEBOUNCE_MS, cooldownEnd - now));
  });
  stream.on('end', () => finish(createSnapshot(false)));
  stream.on('error', ({ message }) => finish(`${name} cannot be read: ${message}`));
  return promise;
}
