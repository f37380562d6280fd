import { posix } from 'node:path';
import { FileSystemError, Uri, window, workspace, type TextDocument } from 'vscode';
import { describeFileError } from '../node/data-access';

export const LANGUAGE_ID = 'seqtest';

/** Returns the spec that a command applies to: `target`, else that of the active panel, else that of an editor. */
export function resolveTargetSpec(target: unknown, activePanelSpec: Uri | undefined): Uri | undefined {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  const editorSpec = editors.find((editor) => editor?.document.languageId === LANGUAGE_ID)?.document.uri;
  const spec = toUri(target) ?? activePanelSpec ?? editorSpec;
  if (!spec) void window.showInformationMessage('Open a .seqtest file first, or run "Seqtest: New Spec".');
  return spec;
}

/** Also accepts a string, because a command link in a hover can pass only JSON arguments. */
export function toUri(value: unknown): Uri | undefined {
  if (typeof value === 'string') return Uri.parse(value);
  return value instanceof Uri ? value : undefined;
}

export function isSameUri(left: Uri, right: Uri): boolean {
  return left.toString() === right.toString();
}

export function getFileName({ path }: Uri): string {
  return posix.basename(path);
}

export function findOpenDocument(uri: Uri): TextDocument | undefined {
  return workspace.textDocuments.find((document) => !document.isClosed && isSameUri(document.uri, uri));
}

/** Returns the user-facing message for an error from `node:fs` or `workspace.fs`. */
export function describeReadError(name: string, error: unknown): string {
  const isMissing = error instanceof FileSystemError && error.code === 'FileNotFound';
  return describeFileError(name, isMissing ? { code: 'ENOENT' } : error);
}
