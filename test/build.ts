import { execFileSync } from 'node:child_process';

/** Builds the release bundles, which the tests of the command line, the server and the worker run. */
export function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
