import { Disposable, EventEmitter, Uri, workspace } from 'vscode';
import type { DataAccess } from '../node/data-access';
import { resolveDataAccess, locateDataFile, isPathAllowed } from './data-location';
import { isSameUri } from './spec-documents';
import { watchUri } from './file-watcher';

/** Resolves and watches each spec's data file, for both the panel and the language server. */
export class DataFileManager implements Disposable {
  private readonly changeEmitter = new EventEmitter<Uri>();
  /** Fires with the URI of the spec whose data file changed. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly watches = new Map<string, { dataUri: Uri | null; watcher: Disposable | null }>();
  private readonly subscriptions = Disposable.from(
    this.changeEmitter,
    workspace.onDidGrantWorkspaceTrust(() => this.notifyAllChanged()),
    workspace.onDidChangeWorkspaceFolders(() => this.notifyAllChanged()),
  );

  /** `examplesDirectory` contains the user's copies of the examples, which Restricted Mode may read. */
  constructor(private readonly examplesDirectory: string) {}

  resolve(spec: Uri, file: string): Promise<DataAccess> {
    const dataUri = locateDataFile(spec, file);
    const existing = this.watches.get(spec.toString());
    if (!(dataUri && existing?.watcher && existing.dataUri && isSameUri(existing.dataUri, dataUri))) {
      this.unwatch(spec);
      const mayWatch = dataUri && isPathAllowed(dataUri, this.examplesDirectory);
      const watcher = mayWatch ? watchUri(dataUri, () => this.changeEmitter.fire(spec)) : null;
      this.watches.set(spec.toString(), { dataUri, watcher });
    }
    return resolveDataAccess(dataUri, file, this.examplesDirectory);
  }

  unwatch(spec: Uri): void {
    this.watches.get(spec.toString())?.watcher?.dispose();
    this.watches.delete(spec.toString());
  }

  dispose(): void {
    for (const { watcher } of this.watches.values()) watcher?.dispose();
    this.subscriptions.dispose();
  }

  private notifyAllChanged(): void {
    for (const spec of [...this.watches.keys()]) this.changeEmitter.fire(Uri.parse(spec));
  }
}
