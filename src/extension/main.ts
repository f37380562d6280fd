import { commands, ViewColumn, window, type ExtensionContext, type Uri } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { getExamplesDirectory, openManual, pickExample } from './bundled-files';
import { createClient } from './client';
import { DataFileManager } from './data-files';
import { createSpecFile } from './new-spec';
import { PanelManager, VIEW_TYPE } from './panel-manager';
import { exportReport } from './report';
import { resolveTargetSpec } from './spec-documents';

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  const dataFiles = new DataFileManager(getExamplesDirectory(context));
  const panels = new PanelManager(context.extensionUri, dataFiles);
  /** Opens `spec` in the first editor column, which leaves the second for the panels. */
  const openAndSolve = async (spec: Uri | undefined): Promise<void> => {
    if (!spec) return;
    await window.showTextDocument(spec, { viewColumn: ViewColumn.One, preview: false });
    await panels.showPanel(spec);
  };
  context.subscriptions.push(
    dataFiles,
    panels,
    window.registerWebviewPanelSerializer(VIEW_TYPE, panels),
    commands.registerCommand('seqtest.solve', async (target?: unknown) => {
      const spec = resolveTargetSpec(target, panels.activeSpec);
      if (spec) await panels.showPanel(spec);
    }),
    commands.registerCommand('seqtest.exportReport', async (target?: unknown, destination?: unknown) => {
      const spec = resolveTargetSpec(target, panels.activeSpec);
      if (spec) await exportReport(spec, panels.getOverrides(spec), dataFiles, destination);
    }),
    commands.registerCommand('seqtest.newSpec', () => createSpecFile(context).then(openAndSolve)),
    commands.registerCommand('seqtest.openExample', (path?: unknown) => pickExample(context, path).then(openAndSolve)),
    commands.registerCommand('seqtest.openManual', (page?: unknown) => openManual(context, page)),
  );
  client = createClient(context, dataFiles);
  // The commands do not depend on the server, so the start is not awaited. The client reports its own start failure.
  client.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
