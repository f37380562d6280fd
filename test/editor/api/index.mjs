import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspace } from 'vscode';
import { TIMEOUT_MS } from '../wait-until.mjs';

export async function run() {
  const { default: Mocha } = await import('mocha');
  const mocha = new Mocha({ timeout: 3 * TIMEOUT_MS, slow: 10_000, color: false, failZero: true });
  for (const file of readdirSync(__dirname)) if (file.endsWith('.test.js')) mocha.addFile(join(__dirname, file));
  const failureCount = await new Promise((resolve) => mocha.run(resolve));
  if (failureCount > 0) throw new Error(`${failureCount} of the API tests failed.`);
  writeFileSync(join(workspace.workspaceFolders[0].uri.fsPath, 'passed'), '');
}
