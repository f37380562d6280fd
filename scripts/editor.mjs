// Serves VS Code to a browser on this machine, with the extension installed and the examples open.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canUseCodeServer, startCodeServer, buildWorkbenchUrl } from './lib/code-server.mjs';
import { buildProject, fail, ROOT } from './lib/project.mjs';
import { packageExtension, VSIX_PATH } from './lib/vsix.mjs';

buildProject();
packageExtension();
if (!canUseCodeServer()) {
  fail(
    `This needs micromamba on PATH, on Linux or macOS. In VS Code itself, run "Extensions: Install from VSIX..." on ${VSIX_PATH}.`,
  );
}

const home = join(ROOT, '.vscode-test/editor');
const settingsPath = join(home, 'data/User/settings.json');
mkdirSync(dirname(settingsPath), { recursive: true });
// Hides the chat view, which would take the panel's space.
const settings = { 'chat.disableAIFeatures': true, 'workbench.secondarySideBar.defaultVisibility': 'hidden' };
if (!existsSync(settingsPath)) writeFileSync(settingsPath, JSON.stringify(settings));

// The editor exposes a terminal, so a password keeps out other users of this machine.
const password = randomBytes(8).toString('hex');
const { origin } = await startCodeServer({ home, vsix: VSIX_PATH, password });
// The URL names no file, because that file would replace the tabs restored on reload.
const url = buildWorkbenchUrl(origin, join(ROOT, 'examples'));
console.log(
  `\nOpen      ${url}\nPassword  ${password}\n\nThere, open pump.seqtest, press F1 and run "Seqtest: Solve". Ctrl+C here stops the editor.`,
);
