import { Disposable, workspace, type TextDocument, type Uri } from 'vscode';
import { describeReadError, findOpenDocument, getFileName, isSameUri } from './spec-documents';
import { watchUri } from './file-watcher';

/**
 * Returns the unsaved text of `spec` if it is dirty or untitled, else the file's content. A clean document may be
 * stale: VS Code retains it for minutes after its editor closes, even if the file changes.
 */
export async function readSpecText(spec: Uri): Promise<string> {
  const document = findOpenDocument(spec);
  if (document && (document.isDirty || !hasFileSystem(spec))) return document.getText();
  if (!hasFileSystem(spec)) throw new Error(`${getFileName(spec)} is not open.`);
  try {
    const bytes = await workspace.fs.readFile(spec);
    return await (document
      ? workspace.decode(bytes, { encoding: document.encoding })
      : workspace.decode(bytes, { uri: spec }));
  } catch (error) {
    throw new Error(describeReadError(getFileName(spec), error), { cause: error });
  }
}

/** Calls `onChange` with a spec's text or read error, initially and after every change in an editor or on disk. */
export class SpecWatcher implements Disposable {
  private readId = 0;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly uri: Uri,
    private readonly onChange: (text: string | Error) => void,
  ) {
    const onDocumentEvent = (document: TextDocument): unknown => isSameUri(document.uri, uri) && this.reload();
    this.subscriptions = Disposable.from(
      workspace.onDidChangeTextDocument(({ document }) => onDocumentEvent(document)),
      workspace.onDidOpenTextDocument(onDocumentEvent),
      workspace.onDidCloseTextDocument(onDocumentEvent),
      ...(hasFileSystem(uri) ? [watchUri(uri, () => void this.reload())] : []),
    );
    void this.reload();
  }

  dispose(): void {
    this.readId++;
    this.subscriptions.dispose();
  }

  private async reload(): Promise<void> {
    const readId = ++this.readId;
    const text = await readSpecText(this.uri).catch((error: Error) => error);
    if (readId === this.readId) this.onChange(text);
  }
}

/** Returns false for `untitled` and any other scheme without a file system provider. */
function hasFileSystem({ scheme }: Uri): boolean {
  return workspace.fs.isWritableFileSystem(scheme) !== undefined;
}
