import { Disposable, TabInputText, Uri, ViewColumn, window, workspace } from 'vscode';
import type { Tab, TextDocument, WebviewPanel, WebviewPanelSerializer } from 'vscode';
import type { ParamOverrides } from '../service/job';
import type { SavedState } from '../webview/messages';
import type { DataFileManager } from './data-files';
import { ResultPanel } from './panel';
import { findOpenDocument, isSameUri } from './spec-documents';

export const VIEW_TYPE = 'seqtest.result';
/** Retaining the page preserves its zoom, scroll position and simulation across tab switches. */
const PANEL_OPTIONS = { retainContextWhenHidden: true, enableFindWidget: true };

/** Manages the open panels, one per spec, and rebinds them when a spec is renamed. */
export class PanelManager implements WebviewPanelSerializer<SavedState | undefined>, Disposable {
  private readonly panels = new Set<ResultPanel>();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly extensionUri: Uri,
    private readonly dataFiles: DataFileManager,
  ) {
    this.subscriptions = Disposable.from(
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.forEach((tab) => this.onTabClosed(tab))),
      workspace.onDidCloseTextDocument(({ uri }) => this.releaseDataWatcher(uri)),
      workspace.onDidSaveTextDocument((document) => this.onSaved(document)),
      workspace.onDidRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => this.onRenamed(oldUri, newUri))),
      dataFiles.onDidChange((spec) => this.findPanel(spec)?.reloadData()),
    );
  }

  get activeSpec(): Uri | undefined {
    return [...this.panels].find(({ view }) => view.active)?.spec;
  }

  getOverrides(spec: Uri): ParamOverrides {
    return this.findPanel(spec)?.overrides ?? {};
  }

  /** Opens or reveals the panel of `spec`. The focus stays in the text editor. */
  async showPanel(spec: Uri): Promise<void> {
    const editor = window.activeTextEditor;
    const existing = this.findPanel(spec)?.view;
    const showOptions = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    if (existing?.visible) return;
    if (existing) existing.reveal(showOptions.viewColumn, showOptions.preserveFocus);
    else this.addPanel(window.createWebviewPanel(VIEW_TYPE, '', showOptions, PANEL_OPTIONS), spec);
    // Despite `preserveFocus`, the panel's group may become active, and the next file would open over the panel.
    if (editor?.viewColumn) await window.showTextDocument(editor.document, editor.viewColumn);
  }

  async deserializeWebviewPanel(view: WebviewPanel, state: SavedState | undefined): Promise<void> {
    const spec = state?.uri && Uri.parse(state.uri);
    if (spec && !this.findPanel(spec)) this.addPanel(view, spec);
    else view.dispose();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private findPanel(spec: Uri): ResultPanel | undefined {
    return [...this.panels].find((panel) => isSameUri(panel.spec, spec));
  }

  private addPanel(view: WebviewPanel, spec: Uri): void {
    const panel = new ResultPanel(view, spec, this.extensionUri, this.dataFiles);
    this.panels.add(panel);
    view.onDidDispose(() => {
      this.panels.delete(panel);
      this.releaseDataWatcher(panel.spec);
    });
  }

  /** Closes the panel when the last tab of an untitled spec closes. The panel of a saved spec outlives its editor. */
  private onTabClosed(closedTab: Tab): void {
    const closedUri = getTabUri(closedTab);
    if (closedUri?.scheme !== 'untitled') return;
    const openUris = window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => getTabUri(tab) ?? []));
    if (!openUris.some((uri) => isSameUri(uri, closedUri))) this.findPanel(closedUri)?.view.dispose();
  }

  /** VS Code has no Save As event, so it is inferred when `saved` has the text of an untitled or active spec. */
  private onSaved(saved: TextDocument): void {
    if (this.findPanel(saved.uri)) return;
    const active = window.activeTextEditor?.document;
    // Saving may normalize whitespace.
    const getStrippedText = (document: TextDocument): string => document.getText().replace(/\s/g, '');
    const original = [...this.panels].find(({ spec }) => {
      const document = findOpenDocument(spec);
      if (!document || !(document.isUntitled || document === active)) return false;
      return getStrippedText(document) === getStrippedText(saved);
    });
    if (original) this.movePanel(original, saved.uri);
  }

  /** `from` may be a spec or any of its ancestor directories. */
  private onRenamed(from: Uri, to: Uri): void {
    for (const panel of this.panels) {
      const { spec } = panel;
      if (`${spec}/`.startsWith(`${from}/`)) this.movePanel(panel, Uri.joinPath(to, spec.path.slice(from.path.length)));
    }
  }

  private movePanel(panel: ResultPanel, to: Uri): void {
    const from = panel.spec;
    this.findPanel(to)?.view.dispose();
    panel.setSpecUri(to);
    this.releaseDataWatcher(from);
  }

  /** Stops watching the data file of `spec` once it has neither a document nor a panel. */
  private releaseDataWatcher(spec: Uri): void {
    if (!this.findPanel(spec) && !findOpenDocument(spec)) this.dataFiles.unwatch(spec);
  }
}

function getTabUri({ input }: Tab): Uri | undefined {
  return input instanceof TabInputText ? input.uri : undefined;
}
