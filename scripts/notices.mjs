// Writes the licenses of the bundled packages to dist/THIRD-PARTY-NOTICES.txt.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { readJson } from './lib/project.mjs';

const { metafile } = await build({
  entryPoints: ['src/**/main.ts', 'src/node/worker.ts'],
  outdir: 'dist',
  platform: 'node',
  external: ['vscode'],
  bundle: true,
  metafile: true,
  write: false,
});
const directories = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);

const packages = [...directories].sort().map((directory) => {
  const { name, version, license } = readJson(`${directory}/package.json`);
  const files = readdirSync(directory).filter((file) => /^licen[cs]e|notice/i.test(file));
  const notice = files.map((file) => readFileSync(join(directory, file), 'utf8').trim()).join('\n\n');
  return { label: `${name} ${version}`, notice: notice || `Licence: ${license}` };
});
const entries = [...Map.groupBy(packages, ({ notice }) => notice)].map(
  ([notice, group]) => `${'='.repeat(80)}\n${group.map(({ label }) => label).join('\n')}\n\n${notice}\n`,
);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', ['Seqtest includes these packages.\n', ...entries].join('\n'));
