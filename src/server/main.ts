// The language server. Loading this file starts it, on the transport that the command line specifies.
import { createConnection, TextDocuments, TextDocumentSyncKind } from 'vscode-languageserver/node';
import type { ClientCapabilities } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Diagnostic } from '../spec/diagnostic';
import { toLspDiagnostic } from './convert';
import { createDiskLocator, createClientLocator } from './data-locator';
import { SERVER_CAPABILITIES, registerFeatures } from './features';
import { OpenSpec, type OpenSpecListener } from './open-spec';
import type { DataChangedNotification, InitializationOptions } from './protocol';

const DATA_CHANGED: DataChangedNotification['method'] = 'seqtest/dataChanged';

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const specs = new Map<string, OpenSpec>();
let options: InitializationOptions = {};
let workspace: ClientCapabilities['workspace'];

const listener: OpenSpecListener = {
  onParsed: publishDiagnostics,
  onAnalyzed(document, { diagnostics }, needsRefresh) {
    publishDiagnostics(document, diagnostics);
    if (!needsRefresh) return;
    if (workspace?.codeLens?.refreshSupport) ignoreRejection(connection.sendRequest('workspace/codeLens/refresh'));
    if (workspace?.inlayHint?.refreshSupport) ignoreRejection(connection.languages.inlayHint.refresh());
  },
  beginProgress() {
    // If the client does not support progress, the reporter is a no-op.
    const reporter = connection.window.createWorkDoneProgress();
    ignoreRejection(reporter.then((progress) => progress.begin('Seqtest', undefined, 'Solving')));
    return {
      report: (fraction) =>
        ignoreRejection(reporter.then((progress) => progress.report(`${Math.floor(100 * fraction)}% done`))),
      done: () => ignoreRejection(reporter.then((progress) => progress.done())),
    };
  },
};

connection.onInitialize(({ capabilities, initializationOptions }) => {
  options = initializationOptions ?? {};
  workspace = capabilities.workspace;
  const supportsSnippets = capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
  registerFeatures(connection, specs, { supportsCommands: options.commands ?? false, supportsSnippets });
  return {
    capabilities: { ...SERVER_CAPABILITIES, textDocumentSync: TextDocumentSyncKind.Incremental },
    serverInfo: { name: 'seqtest' },
  };
});

documents.onDidChangeContent(({ document }) => (specs.get(document.uri) ?? openSpec(document)).handleEdit(document));

documents.onDidClose(({ document: { uri } }) => {
  specs.get(uri)?.dispose();
  specs.delete(uri);
  ignoreRejection(connection.sendDiagnostics({ uri, diagnostics: [] }));
});

connection.onNotification(DATA_CHANGED, ({ uri }: DataChangedNotification['params']) =>
  specs.get(uri)?.handleDataChange(),
);

documents.listen(connection);
connection.listen();

function openSpec(document: TextDocument): OpenSpec {
  const { uri } = document;
  const locator = options.resolvesData
    ? createClientLocator(uri, connection)
    : createDiskLocator(uri, () => spec.handleDataChange());
  const spec: OpenSpec = new OpenSpec(document, locator, listener);
  specs.set(uri, spec);
  return spec;
}

function publishDiagnostics(document: TextDocument, specDiagnostics: Diagnostic[]): void {
  const diagnostics = specDiagnostics.map((each) => toLspDiagnostic(document, each));
  ignoreRejection(connection.sendDiagnostics({ uri: document.uri, version: document.version, diagnostics }));
}

/** Sending may fail while the client shuts down. */
function ignoreRejection(promise: Promise<unknown>): void {
  promise.catch(() => {});
}
