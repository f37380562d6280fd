// code-server is VS Code's own workbench and extension host, served to a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, ROOT, runProgram } from './project.mjs';

const VERSION = '4.114.0';
const PREFIX = join(ROOT, '.vscode-test', `code-server-${VERSION}`);
const OFFLINE_FLAGS = [
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-proxy',
  '--disable-getting-started-override',
];
/** These variables would override the flags, or forward them to an editor that is already running. */
const UNSET_VARIABLES = {
  VSCODE_IPC_HOOK_CLI: undefined,
  PORT: undefined,
  PASSWORD: undefined,
  HASHED_PASSWORD: undefined,
};

export function canUseCodeServer() {
  return process.platform !== 'win32' && findOnPath('micromamba') !== undefined;
}

function installCodeServer() {
  const markerPath = join(PREFIX, '.installed');
  if (existsSync(markerPath)) return;
  console.log(`Installing code-server ${VERSION} from conda-forge into ${PREFIX}`);
  rmSync(PREFIX, { recursive: true, force: true });
  const channelFlags = ['--override-channels', '-c', 'conda-forge'];
  runProgram('micromamba', ['create', '-y', '-q', '-p', PREFIX, ...channelFlags, `code-server=${VERSION}`]);
  writeFileSync(markerPath, '');
}

/** Listens on a free loopback port, and stores all of its files in `home`. */
export async function startCodeServer({ home, vsix, password, flags = [] }) {
  installCodeServer();
  mkdirSync(home, { recursive: true });
  const config = join(home, 'config.yaml');
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });
  // Bypasses bin/code-server, which uses the Node on PATH and splits arguments at spaces.
  const node = join(PREFIX, 'bin/node');
  const args = [join(PREFIX, 'share/code-server/out/node/entry.js'), '--config', config, ...getProfileFlags(home)];
  const env = {
    ...process.env,
    ...UNSET_VARIABLES,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: home,
    XDG_CONFIG_HOME: home,
  };
  const stdio = ['ignore', 'ignore', 'inherit'];
  if (vsix) runProgram(node, [...args, '--install-extension', vsix, '--force'], { env, stdio });

  args.push('--bind-addr', '127.0.0.1:0', '--ignore-last-opened', ...OFFLINE_FLAGS, ...flags);
  const server = spawn(node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', kill);
  // A signal would end this process with no `exit` event, and leave the server running.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
  const stop = async () => {
    kill();
    await exited;
  };
  return { origin: await waitForOrigin(server, exited), stop, processGroup: server.pid };
}

/** Returns the flags that store the profile in `home`. Desktop VS Code accepts them too. */
export function getProfileFlags(home) {
  return ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
}

function waitForOrigin(server, exited) {
  const { promise, resolve, reject } = Promise.withResolvers();
  let log = '';
  const onOutput = (chunk) => {
    log = (log + chunk).slice(-10_000);
    const match = /HTTP server listening on (http:\/\/[\d.:]+)\//.exec(log);
    if (match) resolve(match[1]);
  };
  server.stdout.on('data', onOutput);
  server.stderr.on('data', onOutput);
  exited.then(() => reject(new Error(`code-server ended:\n${log}`)), reject);
  return promise;
}

/** Returns the URL that opens `directory`. `files` maps keys of the workbench's startup payload to paths on disk. */
export function buildWorkbenchUrl(origin, directory, files = {}) {
  const toRemoteUri = (path) => `vscode-remote://${new URL(origin).host}${encodeURI(path)}`;
  const payload = Object.entries(files).map(([key, path]) => [key, toRemoteUri(path)]);
  const query = { folder: directory, ...(payload.length > 0 && { payload: JSON.stringify(payload) }) };
  return `${origin}/?${new URLSearchParams(query)}`;
}
