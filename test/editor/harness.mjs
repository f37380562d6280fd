// Starts a real VS Code with a temporary profile and workspace, for tests, screenshots and the benchmark.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { launchChromium } from '../../scripts/lib/chromium.mjs';
import {
  canUseCodeServer,
  getProfileFlags,
  startCodeServer,
  buildWorkbenchUrl,
} from '../../scripts/lib/code-server.mjs';
import { runProgram } from '../../scripts/lib/project.mjs';
import { VSIX_PATH } from '../../scripts/lib/vsix.mjs';
import { Workbench } from './workbench.mjs';

/** Disables network access and prompts, and renders dialogs in the DOM, where Playwright can operate them. */
const SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** Creates a temporary directory with a profile and a `workspace` subdirectory. `files` maps paths to contents. */
export function createTempHome(files = {}, settings = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'seqtest-')));
  const directory = join(home, 'workspace');
  mkdirSync(directory);
  const allFiles = { ...files, '../data/User/settings.json': JSON.stringify({ ...SETTINGS, ...settings }) };
  for (const [path, text] of Object.entries(allFiles)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return { home, directory, remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }) };
}

/**
 * Opens a workspace of `files` with the packaged extension installed, which requires `npm run package`.
 * Returns a `Workbench`, which the caller must close.
 */
export async function startEditor({
  files,
  settings,
  restricted = false,
  viewport = { width: 1400, height: 900 },
  scale = 1,
} = {}) {
  const { home, directory, remove } = createTempHome(files, settings);
  const flags = restricted ? [] : ['--disable-workspace-trust'];
  const launch = canUseCodeServer() ? launchInBrowser : launchOnDesktop;
  const { page, stop, processGroup } = await launch({ home, directory, flags, viewport, scale });
  return new Workbench(page, directory, () => stop().finally(remove), processGroup);
}

async function launchInBrowser({ home, directory, flags, viewport, scale }) {
  const [server, browser] = await Promise.all([startCodeServer({ home, vsix: VSIX_PATH, flags }), launchChromium()]);
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await browser.newPage({ viewport, deviceScaleFactor: scale, permissions });
  await page.goto(buildWorkbenchUrl(server.origin, directory), { timeout: 120_000 });
  return { page, stop: () => browser.close().finally(server.stop), processGroup: server.processGroup };
}

async function launchOnDesktop({ home, directory, flags, viewport }) {
  const executablePath = await downloadAndUnzipVSCode();
  const profileFlags = getProfileFlags(home);
  const cliPath = resolveCliPathFromVSCodeExecutablePath(executablePath);
  runProgram(cliPath, [...profileFlags, '--install-extension', VSIX_PATH]);
  const args = [...profileFlags, ...flags, '--no-sandbox', '--skip-welcome', '--skip-release-notes', directory];
  const app = await _electron.launch({ executablePath, args });
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  // A graceful quit would prompt about unsaved files.
  return { page, stop: () => app.evaluate((electron) => electron.app.exit()).catch(() => undefined) };
}
