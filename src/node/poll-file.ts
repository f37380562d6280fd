import { unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 250;

/**
 * Calls `onChange` when the file at `path` is changed, created or deleted, and returns a disposer. Unlike `fs.watch`,
 * polling detects a moved parent directory, follows symbolic links and works on network drives.
 */
export function pollFile(path: string, onChange: () => void): () => void {
  watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}
