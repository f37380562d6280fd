// Bundles each entry point into dist/.
import { globSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';

const NODE_OPTIONS = {
  platform: 'node',
  target: 'node26',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  alias: {
    // The same parser as ES modules, which give a smaller bundle and load faster than its CommonJS build.
    yaml: './node_modules/yaml/browser/index.js',
  },
};
/** The extension, the server and the worker run on VS Code's own Node: 22 in VS Code 1.114. */
const VSCODE_OPTIONS = { ...NODE_OPTIONS, target: 'node22' };
const BUNDLES = {
  ticker: { ...NODE_OPTIONS, entry: 'src/cli/ticker.ts' },
  library: { ...NODE_OPTIONS, entry: 'src/library/index.ts' },
  server: { ...VSCODE_OPTIONS, entry: 'src/server/main.ts' },
  worker: { ...VSCODE_OPTIONS, entry: 'src/node/worker.ts' },
  extension: { ...VSCODE_OPTIONS, entry: 'src/extension/main.ts' },
  webview: { platform: 'browser', target: 'es2024', format: 'iife', entry: 'src/webview/main.ts' },
};

/** Compilation dominates a cold start, so the CLI is split into chunks and each command loads only those it uses. */
async function buildCommandLine() {
  const { outputFiles } = await build({
    ...NODE_OPTIONS,
    entryPoints: { cli: 'src/cli/launch.ts' },
    outdir: 'dist',
    chunkNames: 'cli-[name]-[hash]',
    // esbuild splits only ES modules, but Node loads CommonJS faster, so the chunks are converted below.
    format: 'esm',
    splitting: true,
    bundle: true,
    write: false,
  });
  for (const path of globSync('dist/cli-*')) rmSync(path);
  const options = { format: 'cjs', target: NODE_OPTIONS.target, supported: { 'dynamic-import': false }, minify: true };
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, options);
    writeFileSync(path, escapeNonAscii(code), { mode: basename(path) === 'cli.js' ? 0o755 : 0o644 });
  }
}

/** esbuild does not escape regular expressions, and one non-Latin-1 character doubles the source's size in V8. */
function escapeNonAscii(code) {
  return code.replace(/[^\0-~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

await Promise.all(
  Object.entries(BUNDLES).map(([name, { entry, ...options }]) =>
    build({ ...options, entryPoints: [entry], outfile: `dist/${name}.js`, bundle: true, minify: true }),
  ),
);
await buildCommandLine();
