// Extensions to the Language Server Protocol. A client that imports only types can still type-check its method names:
// `const method: DataAccessRequest['method'] = 'seqtest/dataAccess'`.
import type { DataAccess } from '../node/data-access';

export interface InitializationOptions {
  /** The client has the command `seqtest.solve`, which takes a document's URI as a string. */
  commands?: boolean;
  /** The client resolves data files and reports their changes. Otherwise the server reads them from disk. */
  resolvesData?: boolean;
}

/** Server to client, if `resolvesData` is set: resolves the data `file` of the spec at `uri`. */
export interface DataAccessRequest {
  method: 'seqtest/dataAccess';
  params: { uri: string; file: string };
  result: DataAccess;
}

/** Client to server: the data of the spec at `uri`, or the permission to read them, changed. */
export interface DataChangedNotification {
  method: 'seqtest/dataChanged';
  params: { uri: string };
}
