import { isAbsolute } from 'node:path';
import { FileType, Uri, workspace } from 'vscode';
import { resolveDataPath, type DataAccess } from '../node/data-access';
import { resolvePathWithin, isPathWithin } from './path-containment';
import { describeReadError, isSameUri } from './spec-documents';

/** Bounds memory use: a virtual workspace's file is read in full and sent to the language server as base64. */
const MAX_VIRTUAL_FILE_MB = 100;

/** Resolves `file` relative to `spec`. Returns null for a relative path in an untitled spec. */
export function locateDataFile(spec: Uri, file: string): Uri | null {
  if (spec.scheme === 'untitled') return isAbsolute(file) ? Uri.file(file) : null;
  // The original side of a diff has a `git` URI, whose path is that of the file on disk.
  if (spec.scheme === 'file' || spec.scheme === 'git') return Uri.file(resolveDataPath(spec.fsPath, file).path);
  return file.startsWith('/') ? spec.with({ path: file }) : Uri.joinPath(spec, '..', file);
}

/** Returns false if Restricted Mode excludes `dataUri` by its path alone. Such a file is not watched either. */
export function isPathAllowed(dataUri: Uri, examplesDirectory: string): boolean {
  if (workspace.isTrusted) return true;
  if (dataUri.scheme === 'file') return isPathWithin(dataUri.fsPath, getAllowedDirectories(examplesDirectory));
  return !dataUri.path.split(/[\\/]/).includes('..') && workspace.getWorkspaceFolder(dataUri) !== undefined;
}

/** `name` is the path as written in the spec, for error messages. */
export async function resolveDataAccess(uri: Uri | null, name: string, examplesDirectory: string): Promise<DataAccess> {
  if (!uri) return denyAccess(`Save this spec first: ${name} is looked for in the spec's folder, and it has none yet.`);
  const restricted = denyAccess(
    `${name} lies outside the workspace, and Restricted Mode reads data only from inside it. Move the file in, or trust the workspace.`,
  );
  try {
    if (!isPathAllowed(uri, examplesDirectory)) return restricted;
    const access = uri.scheme === 'file' ? accessLocalFile(uri, examplesDirectory) : accessVirtualFile(uri, name);
    return (await access) ?? restricted;
  } catch (error) {
    return denyAccess(describeReadError(name, error));
  }
}

/** Returns null if Restricted Mode excludes the file, as does `accessVirtualFile`. */
async function accessLocalFile(dataUri: Uri, examplesDirectory: string): Promise<DataAccess | null> {
  if (workspace.isTrusted) return { kind: 'path', path: dataUri.fsPath };
  const path = await resolvePathWithin(dataUri.fsPath, getAllowedDirectories(examplesDirectory));
  return path === null ? null : { kind: 'path', path };
}

async function accessVirtualFile(dataUri: Uri, name: string): Promise<DataAccess | null> {
  if (!workspace.isTrusted && (await hasSymlinkInPath(dataUri))) return null;
  const reason = `${name} is larger than ${MAX_VIRTUAL_FILE_MB} MB, the most that is read from a virtual workspace.`;
  if ((await workspace.fs.stat(dataUri)).size > MAX_VIRTUAL_FILE_MB * 1e6) return denyAccess(reason);
  return { kind: 'bytes', base64: Buffer.from(await workspace.fs.readFile(dataUri)).toString('base64') };
}

/** A virtual file system does not expose link targets, so every symbolic link is treated as leaving the workspace. */
async function hasSymlinkInPath(uri: Uri): Promise<boolean> {
  const workspaceFolder = workspace.getWorkspaceFolder(uri);
  const parent = Uri.joinPath(uri, '..');
  if (!workspaceFolder || isSameUri(workspaceFolder.uri, uri) || isSameUri(parent, uri)) return false;
  return ((await workspace.fs.stat(uri)).type & FileType.SymbolicLink) !== 0 || hasSymlinkInPath(parent);
}

function getAllowedDirectories(examplesDirectory: string): string[] {
  const localFolders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return [...localFolders.map(({ uri }) => uri.fsPath), examplesDirectory];
}

function denyAccess(reason: string): DataAccess {
  return { kind: 'refused', reason };
}
