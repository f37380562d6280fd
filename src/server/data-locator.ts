import { fileURLToPath } from 'node:url';
import type { Connection } from 'vscode-languageserver/node';
import { resolveDataPath, type DataAccess } from '../node/data-access';
import { pollFile } from '../node/poll-file';
import type { DataAccessRequest } from './protocol';

/** Resolves and watches the data file of one spec. */
export interface DataLocator {
  locate(file: string): DataAccess | Promise<DataAccess>;
  /** Watches `file` instead of the previous one. Null stops watching. */
  watch(file: string | null): void;
}

export function createDiskLocator(uri: string, onChange: () => void): DataLocator {
  let watchedPath: string | null = null;
  let stopWatching: (() => void) | undefined;
  const locate = (file: string): DataAccess => resolveRelativeToSpec(uri, file);
  return {
    locate,
    watch(file) {
      const access = file === null ? null : locate(file);
      const path = access?.kind === 'path' ? access.path : null;
      if (path === watchedPath) return;
      stopWatching?.();
      stopWatching = path ? pollFile(path, onChange) : undefined;
      watchedPath = path;
    },
  };
}

function resolveRelativeToSpec(uri: string, file: string): DataAccess {
  if (file.includes('\0')) return { kind: 'refused', reason: "A file's name cannot have a NUL character." };
  try {
    return resolveDataPath(fileURLToPath(uri), file);
  } catch {
    return { kind: 'refused', reason: `Save the spec to disk, so that ${file} can be found beside it.` };
  }
}

/** Delegates to the client, which handles workspace trust, virtual file systems and file watching. */
export function createClientLocator(uri: string, connection: Connection): DataLocator {
  const method: DataAccessRequest['method'] = 'seqtest/dataAccess';
  return {
    locate: (file) =>
      connection
        .sendRequest<DataAccessRequest['result']>(method, { uri, file } satisfies DataAccessRequest['params'])
        .catch((error: Error) => ({ kind: 'refused', reason: `The editor could not open ${file}: ${error.message}` })),
    watch: () => {},
  };
}
