import { commands, env, Range, Uri, ViewColumn, window, workspace, WorkspaceEdit } from 'vscode';
import type { TextEditor, WebviewPanel } from 'vscode';
import type { ParamOverrides } from '../service/job';
import type { HostMessage, PageMessage } from '../webview/messages';
import type { DataFileManager } from './data-files';
import { SpecWatcher } from './spec-watcher';
import { loadPage } from './page-html';
import { promptForSaveUri, saveFiles } from './save';
import { PanelSession, type SessionHost } from './session';
import { getFileName, isSameUri } from './spec-documents';

/** The result tab of one spec. Relays messages between the page and its session, and runs the page's editor actions. */
export class ResultPanel {
  private specWatcher: SpecWatcher | undefined;
  private session: PanelSession | undefined;
  private isDisposed = false;

  constructor(
    readonly view: WebviewPanel,
    public spec: Uri,
    extensionUri: Uri,
    private readonly dataFiles: DataFileManager,
  ) {
    view.iconPath = {
      light: Uri.joinPath(extensionUri, 'media/file-light.svg'),
      dark: Uri.joinPath(extensionUri, 'media/file-dark.svg'),
    };
    view.webview.onDidReceiveMessage((message: PageMessage) =>
      this.handleMessage(message).catch((error: Error) => window.showErrorMessage(error.message)),
    );
    view.onDidChangeViewState(() => this.session?.setVisible(view.visible));
    view.onDidDispose(() => {
      this.isDisposed = true;
      this.specWatcher?.dispose();
      this.session?.dispose();
    });
    this.setSpecUri(spec);
    loadPage(view.webview, extensionUri);
  }

  get overrides(): ParamOverrides {
    return this.session?.overrides ?? {};
  }

  /** Rebinds the panel to `spec` without reloading the page, which keeps its pinned result and slider values. */
  setSpecUri(spec: Uri): void {
    this.spec = spec;
    this.view.title = `Result: ${getFileName(spec)}`;
    this.postMessage({ type: 'spec', uri: spec.toString() });
    this.specWatcher?.dispose();
    this.specWatcher = this.session && new SpecWatcher(spec, (text) => this.session?.setText(text));
    // A relative data path may resolve to a different file from the new directory.
    this.reloadData();
  }

  reloadData(): void {
    this.session?.reloadData();
  }

  private postMessage(message: HostMessage): void {
    if (!this.isDisposed) void this.view.webview.postMessage(message);
  }

  private async handleMessage(message: PageMessage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        return this.startSession(message.overrides);
      case 'ping':
        return this.postMessage({ type: 'pong' });
      case 'override':
        return this.session?.setOverrides(message.overrides);
      case 'enter':
        return this.session?.setParamFromInput(message.name, message.input);
      case 'apply':
        return this.session?.applyOverrides();
      case 'fix':
        return this.session?.applyQuickFix(message.quickFix);
      case 'simulate':
        return this.session?.startSimulation(message.request);
      case 'sweep':
        return this.session?.startSweep(message.field);
      case 'cancel':
        return this.session?.[message.task].cancel();
      case 'reveal':
        return this.revealSpec(new Range(message.line - 1, 0, message.line - 1, 0));
      case 'export':
        return commands.executeCommand('seqtest.exportReport', this.spec);
      case 'copy':
        await env.clipboard.writeText(message.text);
        return window.setStatusBarMessage('Copied the table', 3000);
      case 'save':
        return this.saveChart(message);
    }
  }

  /** Called on each `ready` message. The page also reloads when its tab moves to another window. */
  private startSession(overrides: ParamOverrides): void {
    this.session?.dispose();
    this.session = new PanelSession(overrides, {
      resolveData: (file) => this.dataFiles.resolve(this.spec, file),
      postMessage: (message) => this.postMessage(message),
      editSpec: (computeEdits) => this.editSpec(computeEdits),
    });
    this.session.setVisible(this.view.visible);
    this.setSpecUri(this.spec);
  }

  /** Focuses the spec's editor, so that Undo applies to the edit. */
  private async editSpec(computeEdits: Parameters<SessionHost['editSpec']>[0]): Promise<void> {
    const { document } = await this.revealSpec();
    const workspaceEdit = new WorkspaceEdit();
    for (const { start, end, text } of computeEdits(document.getText())) {
      workspaceEdit.replace(document.uri, new Range(document.positionAt(start), document.positionAt(end)), text);
    }
    if (!(await workspace.applyEdit(workspaceEdit))) throw new Error('Nothing was changed: the spec cannot be edited.');
  }

  private revealSpec(selection?: Range): Thenable<TextEditor> {
    const visibleEditor = window.visibleTextEditors.find(({ document }) => isSameUri(document.uri, this.spec));
    const otherColumn = this.view.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
    return window.showTextDocument(this.spec, { viewColumn: visibleEditor?.viewColumn ?? otherColumn, selection });
  }

  private async saveChart({ name, format, content }: PageMessage & { type: 'save' }): Promise<void> {
    const suffix = `-${name.replace(/[^\w.-]+/g, '-')}`;
    const target = await promptForSaveUri(this.spec, suffix, { label: format.toUpperCase(), extension: format });
    const bytes = Buffer.from(content, format === 'png' ? 'base64' : 'utf8');
    if (target) await saveFiles([{ target, content: bytes }], this.spec);
  }
}
