// Measures a language server's latency over stdio.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection, type Position } from 'vscode-languageserver/node';
import { captureOutput, CLI_PATH, computeMedian } from './measure';
import { addScaleParam, writeTempFile } from './workloads';

const ROUNDS = 5;
const TIMEOUT_MS = 15_000;
const CAPABILITIES = { workspace: { configuration: true }, textDocument: { hover: { contentFormat: ['markdown'] } } };

interface Scenario {
  /** Path of the file to open. */
  document: string;
  languageId: string;
  /** Number of diagnostics expected on opening. A timer stops only when the expected number is published. */
  diagnostics: number;
  /** Applied in order in each round, and sent as full text. The last edit must restore the original text. */
  edits: { find: string; replace: string; diagnostics: number }[];
  hover: Position;
  completion: Position;
  /** Responses to `workspace/configuration`, by section. */
  settings?: Record<string, unknown>;
}

type Metric = 'spawnToDiagnosticsMs' | 'changeToDiagnosticsMs' | 'hoverMs' | 'completionMs';
type Sample = { metric: Metric; timeMs: number };

/** Reads a JSON scenario, in which `document` is relative to `path` and `${dirUri}` is the URI of its directory. */
export function readScenario(path: string): Scenario {
  const directory = dirname(resolve(path));
  const scenario = JSON.parse(readFileSync(path, 'utf8').replaceAll('${dirUri}', pathToFileURL(directory).href));
  return { ...scenario, document: resolve(directory, scenario.document) };
}

/** Returns each metric's median over `runs` processes of `command`. One more, unrecorded, warms the file cache. */
export async function measureLatency(scenario: Scenario, runs: number, ...command: string[]) {
  await runServer(command, scenario, 1);
  const samples: Sample[] = [];
  for (let run = 0; run < runs; run++) samples.push(...(await runServer(command, scenario, ROUNDS)));
  const groups = [...Map.groupBy(samples, ({ metric }) => metric)];
  const medians = groups.map(([metric, group]) => [metric, computeMedian(group.map(({ timeMs }) => timeMs))]);
  return Object.fromEntries(medians) as Record<Metric, number>;
}

/** Opens `spec`, then alternates a param between two values, so that every edit requires a new solve. */
export function measureServerLatency(spec: string, runs: number) {
  const diagnostics = captureOutput(process.execPath, CLI_PATH, 'check', writeTempFile(spec))!.split('\n').length - 1;
  const scenario = {
    document: writeTempFile(addScaleParam(spec)),
    languageId: 'seqtest',
    diagnostics,
    edits: [
      { find: 'k: 1 }', replace: 'k: 1.001 }', diagnostics },
      { find: 'k: 1.001 }', replace: 'k: 1 }', diagnostics },
    ],
    hover: { line: 0, character: 2 },
    completion: { line: 0, character: 7 },
  };
  return measureLatency(scenario, runs, process.execPath, CLI_PATH, 'lsp', '--stdio');
}

/** Rejects if the server cannot start, exits, or takes `TIMEOUT_MS` for any one sample. */
async function runServer([program, ...args]: string[], scenario: Scenario, rounds: number) {
  const startMs = performance.now();
  const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(server, 'spawn');
  const closed = once(server, 'close');
  const timer = setTimeout(() => server.kill('SIGKILL'), TIMEOUT_MS);
  const connection = createMessageConnection(server.stdout, server.stdin);
  const samples: Sample[] = [];
  const collectSamples = async () => {
    for await (const sample of runScenario(connection, scenario, rounds, startMs)) {
      samples.push(sample);
      timer.refresh();
    }
    return true;
  };
  try {
    if (await Promise.race([collectSamples(), closed.then(() => false)])) return samples;
    throw new Error(`${program} exited or timed out after ${TIMEOUT_MS} ms on:\n${readFileSync(scenario.document)}`);
  } finally {
    clearTimeout(timer);
    connection.dispose();
    server.kill('SIGKILL');
    await closed;
  }
}

async function* runScenario(
  connection: MessageConnection,
  scenario: Scenario,
  rounds: number,
  spawnMs: number,
): AsyncGenerator<Sample> {
  const { document, languageId, settings } = scenario;
  const uri = pathToFileURL(document).href;
  let text = readFileSync(document, 'utf8');
  let version = 1;
  /** Sends a notification about the document, and waits for `count` diagnostics of the current version. */
  const notifyAndWait = async (method: string, params: object, count: number) => {
    const { promise, resolve: resolvePublished } = Promise.withResolvers();
    connection.onNotification('textDocument/publishDiagnostics', (published) => {
      const isCurrent = published.uri === uri && (published.version ?? version) === version;
      if (isCurrent && published.diagnostics.length === count) resolvePublished(null);
    });
    await Promise.all([connection.sendNotification(`textDocument/${method}`, params), promise]);
  };
  connection.onRequest((method, params) =>
    method === 'workspace/configuration' ? params.items.map(({ section }) => settings?.[section] ?? {}) : null,
  );
  connection.listen();

  const rootUri = pathToFileURL(dirname(document)).href;
  await connection.sendRequest('initialize', { processId: process.pid, rootUri, capabilities: CAPABILITIES });
  await connection.sendNotification('initialized', {});
  await notifyAndWait('didOpen', { textDocument: { uri, languageId, version, text } }, scenario.diagnostics);
  yield { metric: 'spawnToDiagnosticsMs', timeMs: performance.now() - spawnMs };

  for (let round = 0; round < rounds; round++) {
    for (const { find, replace, diagnostics } of scenario.edits) {
      if (!text.includes(find)) throw new Error(`The text to edit is not in ${document}: ${find}`);
      text = text.replace(find, () => replace);
      const change = { textDocument: { uri, version: ++version }, contentChanges: [{ text }] };
      const startMs = performance.now();
      await notifyAndWait('didChange', change, diagnostics);
      yield { metric: 'changeToDiagnosticsMs', timeMs: performance.now() - startMs };
    }
    for (const feature of ['hover', 'completion'] as const) {
      const params = { textDocument: { uri }, position: scenario[feature] };
      const startMs = performance.now();
      const result = await connection.sendRequest(`textDocument/${feature}`, params);
      yield { metric: `${feature}Ms`, timeMs: performance.now() - startMs };
      if (!result || (result.items ?? result).length === 0) throw new Error(`The ${feature} response is empty.`);
    }
  }
}
