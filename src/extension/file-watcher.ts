import { Disposable, RelativePattern, Uri, workspace } from 'vscode';
import { pollFile } from '../node/poll-file';

/** Calls `onChange` when `file` is created, modified, moved or deleted. */
export function watchUri(file: Uri, onChange: () => void): Disposable {
  if (file.scheme === 'file') return new Disposable(pollFile(file.fsPath, onChange));
  // Watches the entire directory, because the file name may contain glob characters.
  const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(file, '..'), '*'));
  const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
  return Disposable.from(watcher, ...events.map((event) => event((uri) => uri.path === file.path && onChange())));
}
