import { Uri, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { DataAccessRequest, DataChangedNotification, InitializationOptions } from '../server/protocol';
import type { DataFileManager } from './data-files';
import { LANGUAGE_ID } from './spec-documents';

const DATA_ACCESS: DataAccessRequest['method'] = 'seqtest/dataAccess';
const DATA_CHANGED: DataChangedNotification['method'] = 'seqtest/dataChanged';

export function createClient(context: ExtensionContext, dataFiles: DataFileManager): LanguageClient {
  const server = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  const client = new LanguageClient('seqtest', 'Seqtest', server, {
    documentSelector: [{ language: LANGUAGE_ID }],
    initializationOptions: { commands: true, resolvesData: true } satisfies InitializationOptions,
    markdown: { isTrusted: { enabledCommands: ['seqtest.solve'] } },
  });
  context.subscriptions.push(
    client.onRequest<DataAccessRequest['result'], never>(DATA_ACCESS, ({ uri, file }: DataAccessRequest['params']) =>
      dataFiles.resolve(Uri.parse(uri), file),
    ),
    dataFiles.onDidChange((spec) => {
      const params: DataChangedNotification['params'] = { uri: spec.toString() };
      if (client.isRunning()) void client.sendNotification(DATA_CHANGED, params);
    }),
  );
  return client;
}
