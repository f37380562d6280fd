#!/usr/bin/env node
// Accepts the arguments that @vscode/test-electron passes to desktop VS Code, and runs the suite in code-server.
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { launchChromium } from '../../../scripts/lib/chromium.mjs';
import { startCodeServer, buildWorkbenchUrl } from '../../../scripts/lib/code-server.mjs';
import { fail } from '../../../scripts/lib/project.mjs';

const SUITE_TIMEOUT_MS = 600_000;
const IGNORED_LOG_PATTERN =
  /^(Resolv(ing|ed) connection|Creating a socket|\[reconnection|\[Service Worker|Ignoring fetching|Updating additional|Creation of workbench)/;

const { values, positionals } = parseArgs({ options: { 'user-data-dir': { type: 'string' } }, strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;
setTimeout(() => fail(`The API suite timed out after ${SUITE_TIMEOUT_MS} ms.`), SUITE_TIMEOUT_MS);

const server = await startCodeServer({ home: dirname(values['user-data-dir']), flags: ['--disable-workspace-trust'] });
const browser = await launchChromium();
const page = await browser.newPage();
const { promise: exitCodePromise, resolve: resolveExitCode } = Promise.withResolvers();
// The workbench calls these two functions when it runs extension tests.
await page.exposeFunction(
  'codeAutomationLog',
  (_level, parts) => IGNORED_LOG_PATTERN.test(parts[0]) || console.log(...parts),
);
await page.exposeFunction('codeAutomationExit', resolveExitCode);
page.on('crash', () => resolveExitCode(1));
const url = buildWorkbenchUrl(server.origin, positionals[0], { extensionDevelopmentPath, extensionTestsPath });
await page.goto(url, { timeout: 0 });

const exitCode = await exitCodePromise;
await browser.close();
await server.stop();
process.exit(exitCode);
