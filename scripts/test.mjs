// Runs every suite, or those named: `npm test -- unit api ui`. A failing suite does not stop the others.
import { ensureChromium } from './lib/chromium.mjs';
import { canUseCodeServer } from './lib/code-server.mjs';
import { buildProject, fail, tryRunProgram } from './lib/project.mjs';
import { packageExtension } from './lib/vsix.mjs';

const SUITES = {
  unit: ['node_modules/vitest/vitest.mjs', 'run'],
  api: ['test/editor/api/run.mjs'],
  ui: ['node_modules/mocha/bin/mocha.js', '--timeout=180000', '--slow=20000', '--exit', 'test/editor/ui/*.test.mjs'],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
if (!names.every((name) => Object.hasOwn(SUITES, name))) fail(`The suites are: ${Object.keys(SUITES).join(', ')}.`);

buildProject();
if (names.some((name) => name !== 'unit')) {
  console.log(`The editor under test is ${canUseCodeServer() ? 'code-server, in Chromium' : 'desktop VS Code'}.`);
  if (canUseCodeServer()) ensureChromium();
}
if (names.includes('ui')) packageExtension();

const failed = names.filter((name) => {
  console.log(`\nSuite: ${name}`);
  return !tryRunProgram(process.execPath, SUITES[name]);
});
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
console.log(`Passed: ${names.join(', ')}`);
