import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { LSPErrorCodes } from 'vscode-languageserver/node';
import { createTempDirectory } from '../temp-directory';
import { POISSON } from '../spec/support';
import { startServer, waitUntil } from './client';

const URI = 'untitled:Untitled (1)';
const PAPER_SPEC = `${POISSON}costs: { miss: 2, false_alarm: 2 }\n`;
const DATA_SPEC = `${POISSON}targets: { false_alarm: 1%, miss: 1% }\ndata:\n  file: log.csv\n  gaps: wait\n`;
const toPosition = (line, character) => ({ line, character });
const toRange = (line, start, end) => ({ start: toPosition(line, start), end: toPosition(line, end) });

test('a diagnostic is published, and its quick fix clears it', async () => {
  const spec = (await startServer()).open(URI, `title: 😀\r\n${POISSON}costs: { mis: 2, false_alarm: 2 }`);
  expect(await spec.waitForDiagnostics()).toMatchObject([
    { code: 'unknown-key', severity: 1, range: toRange(3, 9, 12) },
  ]);
  const [{ edit }] = await spec.sendRequest('codeAction', { range: toRange(3, 10, 10), context: { diagnostics: [] } });
  await spec.sendChange(...edit.changes[URI].map(({ range, newText }) => ({ range, text: newText })));
  expect(await spec.waitForDiagnostics()).toEqual([]);
});

test('commands and snippets are sent only to a client that supports them', async () => {
  const snippets = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
  const [full, minimal] = await Promise.all(
    [startServer({ commands: true }, snippets), startServer()].map(async (connecting) => {
      const spec = (await connecting).open(URI, PAPER_SPEC);
      const hover = (await spec.sendRequest('hover', { position: toPosition(0, 1) })).contents.value;
      const deadline = (await spec.sendRequest('completion', { position: toPosition(3, 0) })).items.find(
        ({ label }) => label === 'deadline',
      );
      return {
        hover,
        lenses: (await spec.sendRequest('codeLens')).map(({ command }) => command),
        deadline: deadline.textEdit.newText,
      };
    }),
  );
  expect(JSON.parse(decodeURIComponent(/\(command:seqtest\.solve\?([^()]*)\)$/m.exec(full.hover)![1]))).toEqual([URI]);
  expect(full.lenses[0]).toEqual({ title: 'Solve', command: 'seqtest.solve', arguments: [URI] });
  expect([full.deadline, minimal.deadline]).toEqual(['deadline: ${1:40}', 'deadline: 40']);
  expect(minimal.hover).toContain('0.6815');
  expect(JSON.stringify(minimal)).not.toContain('seqtest.solve');
});

test('a space triggers completion of values, but not of functions', async () => {
  const spec = (await startServer()).open(URI, 'model: \nnoise: \n');
  const context = { triggerKind: 2, triggerCharacter: ' ' };
  const getLabels = async (line) =>
    (await spec.sendRequest('completion', { position: toPosition(line, 7), context })).items.map(({ label }) => label);
  expect([await getLabels(0), await getLabels(1)]).toEqual([expect.arrayContaining(['poisson', 'wiener']), []]);
});

test('params support inlay hints, definition, references, the outline and rename', async () => {
  const spec = (await startServer()).open(URI, 'model: wiener\nparams: { k: 2 }\nnoise: 3*k\nprior: 0.5');
  const position = toPosition(2, 9);
  expect(
    await spec.sendRequest('inlayHint', { range: { start: toPosition(0, 0), end: toPosition(9, 0) } }),
  ).toMatchObject([{ label: '= 6', position: toPosition(2, 10) }]);
  expect(await spec.sendRequest('definition', { position })).toEqual([{ uri: URI, range: toRange(1, 10, 11) }]);
  expect(await spec.sendRequest('references', { position, context: { includeDeclaration: false } })).toEqual([
    { uri: URI, range: toRange(2, 9, 10) },
  ]);
  expect((await spec.sendRequest('documentSymbol'))[1].children).toMatchObject([
    { name: 'k', selectionRange: toRange(1, 10, 11) },
  ]);
  expect(await spec.sendRequest('prepareRename', { position })).toEqual(toRange(2, 9, 10));
  expect((await spec.sendRequest('rename', { position, newName: 'gain' })).changes[URI]).toHaveLength(2);
  await expect(spec.sendRequest('rename', { position, newName: 'pi' })).rejects.toMatchObject({
    code: LSPErrorCodes.RequestFailed,
    message: expect.stringContaining('reserved'),
  });
});

test('a pending analysis blocks no request, and never replaces a newer one', async () => {
  const { connection, open, published } = await startServer({ resolvesData: true });
  const resolvers = [];
  connection.onRequest('seqtest/dataAccess', () => new Promise((resolveAccess) => resolvers.push(resolveAccess)));
  const spec = open(URI, DATA_SPEC);
  await waitUntil(() => resolvers).toHaveLength(1);
  expect(await spec.getHeadline()).toBe('Solving…');
  await spec.sendChange({ text: PAPER_SPEC });
  expect(await spec.waitForDiagnostics()).toEqual([]);
  resolvers[0]({ kind: 'refused', reason: 'Too late.' });
  await spec.sendChange({ text: `${PAPER_SPEC}deadline: 1` });
  await spec.waitForDiagnostics();
  expect(published.map(({ version }) => version)).toEqual([2, 3]);
});

test('a stale diagnostic is cleared before the analysis ends, and a slow analysis shows progress', async () => {
  const { connection, open } = await startServer({ resolvesData: true }, { window: { workDoneProgress: true } });
  const progress = [];
  let resolveAccess;
  connection.onRequest('seqtest/dataAccess', () => new Promise((resolve) => (resolveAccess = resolve)));
  connection.onRequest('window/workDoneProgress/create', () => null);
  connection.onUnhandledProgress(({ value }) => progress.push(value.kind));
  const spec = open(URI, DATA_SPEC.replace('targets', 'targes'));
  expect(await spec.waitForDiagnostics()).toMatchObject([{ code: 'unknown-key' }]);
  await spec.sendChange({ text: DATA_SPEC });
  expect(await spec.waitForDiagnostics()).toEqual([]);
  await waitUntil(() => resolveAccess && progress).toEqual(['begin']);
  resolveAccess({ kind: 'refused', reason: 'Not here.' });
  await waitUntil(() => progress).toEqual(['begin', 'end']);
});

test('a client can resolve data files and report their changes', async () => {
  const { connection, open } = await startServer(
    { resolvesData: true },
    { workspace: { codeLens: { refreshSupport: true } } },
  );
  let access = { kind: 'refused', reason: 'Not trusted.' };
  const requests = [];
  connection.onRequest('seqtest/dataAccess', (params) => requests.push(params) && access);
  const refreshed = new Promise((resolve) => connection.onRequest('workspace/codeLens/refresh', () => resolve(null)));
  const spec = open(URI, DATA_SPEC);
  expect(await spec.waitForDiagnostics()).toMatchObject([
    { code: 'data-file', message: expect.stringContaining('Not trusted.') },
  ]);
  expect(requests).toEqual([{ uri: URI, file: 'log.csv' }]);
  access = { kind: 'bytes', base64: btoa('wait,pump\n9,1\n') };
  await connection.sendNotification('seqtest/dataChanged', { uri: URI });
  await refreshed;
  await waitUntil(spec.getHeadline).toContain('H0');
  expect(
    (await spec.sendRequest('completion', { position: toPosition(5, 8) })).items.map(({ label }) => label),
  ).toEqual(['wait', 'pump']);
});

test('a data file on disk is watched until the spec is closed', async () => {
  const directory = createTempDirectory();
  const { open, published } = await startServer();
  const [first, second] = ['a (1)', 'b'].map((name) => pathToFileURL(join(directory, `${name}.seqtest`)).href);
  const [closed, stillOpen] = [open(first, DATA_SPEC), open(second, DATA_SPEC)];
  expect(await closed.waitForDiagnostics()).toMatchObject([
    { code: 'data-file', message: expect.stringContaining('no file log.csv') },
  ]);
  writeFileSync(join(directory, 'log.csv'), 'wait\n0.1\n');
  await waitUntil(closed.getHeadline).toMatch(/continue/i);
  await closed.close();
  appendFileSync(join(directory, 'log.csv'), '9\n');
  await waitUntil(stillOpen.getHeadline).toMatch(/^(?!.*continue).*H0/i);
  expect(published.findLast(({ uri }) => uri === first)).toEqual({ uri: first, diagnostics: [] });
  expect(await closed.sendRequest('codeLens')).toBeNull();
});

test('an unsaved spec cannot resolve its data file', async () => {
  const spec = (await startServer()).open(URI, DATA_SPEC);
  expect(await spec.waitForDiagnostics()).toMatchObject([
    { code: 'data-file', message: expect.stringContaining('Save the spec') },
  ]);
});

test('an invalid file name is an error, and the server keeps running', async () => {
  const uri = pathToFileURL(join(createTempDirectory(), 'a.seqtest')).href;
  const spec = (await startServer()).open(uri, DATA_SPEC.replace('log.csv', '"a\\0"'));
  expect(await spec.waitForDiagnostics()).toMatchObject([
    { code: 'data-file', message: expect.stringContaining('NUL') },
  ]);
  expect(await spec.getHeadline()).toContain('1 error');
});

test('the server exits on request while a worker is running', async () => {
  const { server, connection, open } = await startServer();
  await open(URI, `${PAPER_SPEC}deadline: 1`).waitForDiagnostics();
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  expect(await once(server, 'exit')).toEqual([0, null]);
});
