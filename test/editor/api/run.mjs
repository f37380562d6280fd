// Runs the API suite inside a real extension host.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { canUseCodeServer, getProfileFlags } from '../../../scripts/lib/code-server.mjs';
import { fail, ROOT } from '../../../scripts/lib/project.mjs';
import { createTempHome } from '../harness.mjs';

// The extension host provides the `vscode` module only to CommonJS.
const outdir = join(ROOT, '.vscode-test/api');
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ['test/editor/api/index.mjs', 'test/editor/api/*.test.mjs'],
  absWorkingDir: ROOT,
  outdir,
  bundle: true,
  platform: 'node',
  packages: 'external',
});

const { home, directory, remove } = createTempHome();
process.once('exit', remove);
await runTests({
  vscodeExecutablePath: canUseCodeServer() ? join(ROOT, 'test/editor/api/launcher.mjs') : undefined,
  extensionDevelopmentPath: ROOT,
  extensionTestsPath: join(outdir, 'index.js'),
  launchArgs: [directory, ...getProfileFlags(home)],
}).catch((error) => fail(error.message));

// VS Code also exits with 0 if the extension host crashes during the suite.
if (!existsSync(join(directory, 'passed'))) fail('The extension host ended before the suite did.');
