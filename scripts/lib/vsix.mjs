import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, readJson, ROOT, runProgram } from './project.mjs';

const MAX_VSIX_BYTES = 2e6;
const { name, version } = readJson('package.json');
export const VSIX_PATH = join(ROOT, `${name}-${version}.vsix`);

/**
 * Packages the existing build. The extension has a separate README, because VS Code follows no relative links there and
 * shows only remote images. vsce rejects other images in that README and in the changelog.
 */
export function packageExtension() {
  runProgram(process.execPath, ['scripts/notices.mjs']);
  const flags = ['--no-dependencies', '--allow-missing-repository', '--readme-path', 'media/extension-page.md'];
  // Discards the file listing on stdout, and keeps stderr.
  runProgram(process.execPath, ['node_modules/@vscode/vsce/vsce', 'package', ...flags, '--out', VSIX_PATH], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const { size } = statSync(VSIX_PATH);
  if (size > MAX_VSIX_BYTES) fail(`${VSIX_PATH} has ${size} bytes, more than the ${MAX_VSIX_BYTES} allowed.`);
  console.log(`Packaged ${VSIX_PATH} (${Math.round(size / 1000)} kB)`);
}
