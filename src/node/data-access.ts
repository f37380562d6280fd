import { accessSync, closeSync, constants, openSync, readSync, statSync, type Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { DataOpener, DataSource } from '../data/request';

const CHUNK_BYTES = 1 << 16;
/** How long a file must stay unmodified for a last row with no line end to count as complete. */
const MIN_IDLE_MS = 3000;
const POLL_MS = 50;
/** A buffered writer can pause indefinitely after a multiple of this many bytes. */
const BUFFER_BYTES = 4096;

/** The location or content of a spec's data file. JSON-serializable, to pass between threads and processes. */
export type DataAccess =
  { kind: 'path'; path: string } | { kind: 'bytes'; base64: string } | { kind: 'refused'; reason: string };

/** Returns an opener that resolves data files relative to `directory`. */
export function createDataOpener(directory: string): DataOpener {
  return (file) => openData({ kind: 'path', path: resolve(directory, file) }, file);
}

/** Resolves `file` relative to the spec's directory. */
export function resolveDataPath(specPath: string, file: string): DataAccess & { kind: 'path' } {
  return { kind: 'path', path: resolve(dirname(specPath), file) };
}

export function openData(access: DataAccess, name: string): DataSource | string {
  if (access.kind === 'refused') return access.reason;
  if (access.kind === 'bytes') {
    const bytes = Buffer.from(access.base64, 'base64');
    return { name, byteLength: bytes.length, readChunks: () => [bytes] };
  }
  try {
    const stats = statSync(access.path);
    // A pipe or a device could block indefinitely, and cannot be read twice.
    if (!stats.isFile()) return `${name} is not a regular file.`;
    accessSync(access.path, constants.R_OK);
    const { path } = access;
    return {
      name,
      byteLength: stats.size,
      readChunks: () => readFileChunks(path, stats.size),
      isLastRowComplete: () => isLastRowComplete(path, stats),
    };
  } catch (error) {
    return describeFileError(name, error);
  }
}

export function describeFileError(name: string, error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return `There is no file ${name}.`;
  return code === 'EISDIR' ? `${name} is a folder, not a file.` : `${name} cannot be read: ${message}`;
}

/** Reads up to `maxBytes` at `position`. With no `position`, the file may be a device or a pipe that never ends. */
export function readBytes(path: string, maxBytes: number, position?: number): Buffer {
  const bytes = Buffer.allocUnsafe(maxBytes);
  const descriptor = openSync(path, 'r');
  try {
    let length = 0;
    for (let bytesRead = 1; bytesRead > 0 && length < maxBytes; length += bytesRead)
      bytesRead = readSync(descriptor, bytes, length, maxBytes - length, position ? position + length : null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Blocks for up to `MIN_IDLE_MS`, since a final `1,4` may be a complete row or a partly written `1,47`. */
function isLastRowComplete(path: string, { size, mtimeMs }: Stats): boolean {
  try {
    if (size > 0 && /[\r\n]/.test(readBytes(path, 1, size - 1).toString())) return true;
    if (size > 0 && size % BUFFER_BYTES === 0) return false;
    // The file system's clock may be ahead of the local one.
    const deadline = Math.min(mtimeMs, Date.now()) + MIN_IDLE_MS;
    const waitBuffer = new Int32Array(new SharedArrayBuffer(4));
    for (;;) {
      const stats = statSync(path);
      if (stats.size !== size || stats.mtimeMs !== mtimeMs) return false;
      if (Date.now() >= deadline) return true;
      Atomics.wait(waitBuffer, 0, 0, POLL_MS);
    }
  } catch {
    // The caller reads the file again, which reports the error.
    return false;
  }
}

/** Stops at `byteLength`, so that every pass over a growing file sees the same rows. */
function* readFileChunks(path: string, byteLength: number): Generator<Uint8Array> {
  const descriptor = openSync(path, 'r');
  try {
    for (let remaining = byteLength; remaining > 0;) {
      const chunk = Buffer.allocUnsafe(Math.min(remaining, CHUNK_BYTES));
      const length = readSync(descriptor, chunk);
      if (length === 0) throw new Error('it was cut short while it was being read.');
      remaining -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
