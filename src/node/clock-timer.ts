import { readSpec } from '../service/documents';

const TICK_MS = 60_000;

/** Calls `onTick` each minute while `data.end` is `now`, as time alone can then give a verdict. Returns a disposer. */
export function startClockTimer(getSpecText: () => string, onTick: () => void): () => void {
  const timer = setInterval(() => readSpec(getSpecText()).spec?.data?.end === 'now' && onTick(), TICK_MS).unref();
  return () => clearInterval(timer);
}
