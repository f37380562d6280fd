import { spawn } from 'node:child_process';
import { createMessageConnection } from 'vscode-languageserver/node';
import { expect, onTestFinished } from 'vitest';

/** Starts the built server on stdio for the duration of one test. */
export async function startServer(initializationOptions?, capabilities = {}) {
  const server = spawn(process.execPath, ['dist/server.js', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const published = [];
  connection.onNotification('textDocument/publishDiagnostics', (params) => void published.push(params));
  connection.listen();
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    capabilities,
    initializationOptions,
  });

  const open = (uri, text) => {
    let version = 1;
    const textDocument = { uri };
    void connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'seqtest', version, text },
    });
    const sendRequest = (feature, params = {}) =>
      connection.sendRequest(`textDocument/${feature}`, { textDocument, ...params });
    return {
      sendRequest,
      getHeadline: async () => (await sendRequest('codeLens')).at(-1).command.title,
      sendChange: (...contentChanges) =>
        connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version: ++version },
          contentChanges,
        }),
      close: () => connection.sendNotification('textDocument/didClose', { textDocument }),
      /** Returns the diagnostics of the current document version, once they are published. */
      async waitForDiagnostics() {
        const findLatest = () => published.findLast((each) => each.uri === uri && each.version === version);
        await waitUntil(findLatest).toBeDefined();
        return findLatest().diagnostics;
      },
    };
  };
  return { server, connection, published, open };
}

export function waitUntil(getValue) {
  return expect.poll(getValue, { timeout: 30_000, interval: 20 });
}
