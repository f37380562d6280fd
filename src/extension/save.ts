import { homedir } from 'node:os';
import { posix } from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { writeFileAtomically } from '../node/write-file';
import { readSpecMetadata } from '../service/spec-metadata';
import { locateDataFile } from './data-location';
import { readSpecText } from './spec-watcher';
import { getFileName } from './spec-documents';

type FileFormat = { label: string; extension: string };

export function getDefaultDirectory(): Uri {
  return workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
}

/** The default path is in the directory of `spec`, and is its name with `suffix` appended. */
export function promptForSaveUri(spec: Uri, suffix: string, format: FileFormat): Thenable<Uri | undefined> {
  const directory = workspace.fs.isWritableFileSystem(spec.scheme) ? Uri.joinPath(spec, '..') : getDefaultDirectory();
  const defaultUri = Uri.joinPath(directory, `${posix.parse(spec.path).name}${suffix}.${format.extension}`);
  return window.showSaveDialog({ defaultUri, filters: { [format.label]: [format.extension] } });
}

/** Writes each file atomically. Rejects before writing anything if a target is `spec` or its data file. */
export async function saveFiles(files: readonly { target: Uri; content: Uint8Array }[], spec: Uri): Promise<void> {
  const specText = await readSpecText(spec);
  const metadata = readSpecMetadata(specText);
  const dataUri = metadata?.dataFile ? locateDataFile(spec, metadata.dataFile) : null;
  const inputs = (dataUri ? [spec, dataUri] : [spec]).filter(({ scheme }) => scheme === files[0].target.scheme);
  for (const { target } of files) {
    // The data file of an invalid spec is unknown, so every file name that occurs in its text is protected.
    const mayBeData = !metadata && specText.toLowerCase().includes(getFileName(target).toLowerCase());
    if (mayBeData || inputs.some(({ path }) => path.toLowerCase() === target.path.toLowerCase())) {
      throw new Error(`${getFileName(target)} is the spec or its data. Choose another name.`);
    }
  }
  const protectedPaths = inputs.map(({ fsPath }) => fsPath);
  for (const { target, content } of files) {
    if (target.scheme === 'file') await writeFileAtomically(target.fsPath, content, protectedPaths);
    else await writeVirtualFile(target, content);
  }
  window.setStatusBarMessage(`Saved ${getFileName(files[0].target).replaceAll('$(', '\\$(')}`, 5000);
}

async function writeVirtualFile(target: Uri, content: Uint8Array): Promise<void> {
  const tempUri = target.with({ path: `${target.path}.${Date.now()}.tmp` });
  try {
    await workspace.fs.writeFile(tempUri, content);
  } catch (error) {
    await workspace.fs.delete(tempUri).then(undefined, () => undefined);
    throw error;
  }
  // VS Code deletes `target` before renaming, so after a failure `tempUri` may be the only copy.
  await workspace.fs.rename(tempUri, target, { overwrite: true }).then(undefined, (error: Error) => {
    const message = `${getFileName(target)} could not be put in place, and is saved as ${getFileName(tempUri)}.`;
    throw new Error(`${message} ${error.message}`);
  });
}
