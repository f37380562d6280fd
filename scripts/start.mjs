// Builds a fresh clone and solves an example in the terminal, then opens it in VS Code.
import { readFileSync } from 'node:fs';

const EXAMPLE = 'examples/pump.seqtest';

// This file must load on an old Node to report its version, so the other modules are imported after the check.
const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const [minVersion] = /\d[\d.]*/.exec(engines.node);
if (process.versions.node.localeCompare(minVersion, 'en', { numeric: true }) < 0) {
  console.error(`Seqtest requires Node.js ${minVersion} or later, but this is Node.js ${process.versions.node}.`);
  console.error('Install a newer version from https://nodejs.org, then run `npm start` again.');
  process.exit(1);
}
const { buildProject, findOnPath, runProgram } = await import('./lib/project.mjs');
const { packageExtension, VSIX_PATH } = await import('./lib/vsix.mjs');

buildProject();
console.log(`$ node dist/cli.js solve ${EXAMPLE}\n`);
runProgram(process.execPath, ['dist/cli.js', 'solve', EXAMPLE]);
console.log();
packageExtension();

const codePath = findOnPath('code');
if (codePath) {
  runProgram(codePath, ['--install-extension', VSIX_PATH, '--force']);
  runProgram(codePath, ['examples', EXAMPLE]);
  console.log('In VS Code, press F1 and run "Seqtest: Solve".');
} else {
  console.log("VS Code's `code` command is not on PATH. To try the extension in a browser, run `npm run editor`.");
}
