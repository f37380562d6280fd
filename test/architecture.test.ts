import { spawnSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { createTempDirectory } from './temp-directory';

const SOURCES = new Map(globSync('src/**/*.ts').map((file) => [file, readFileSync(file, 'utf8')]));

function listImports(file) {
  const specifiers = ts.preProcessFile(SOURCES.get(file)).importedFiles.map(({ fileName }) => fileName);
  return specifiers.map((specifier) => `${join(dirname(file), specifier)}.ts`).filter((path) => SOURCES.has(path));
}

test('no source files import one another in a cycle, even for types', () => {
  const [finished, cycles] = [new Set(), [] as string[]];
  const visit = (file, ancestors) => {
    if (ancestors.includes(file)) cycles.push([...ancestors.slice(ancestors.indexOf(file)), file].join(' → '));
    else if (!finished.has(file)) listImports(file).forEach((imported) => visit(imported, [...ancestors, file]));
    finished.add(file);
  };
  for (const file of SOURCES.keys()) visit(file, []);
  expect(listImports(join('src', 'core', 'index.ts'))).not.toEqual([]);
  expect(cycles).toEqual([]);
});

test('an exported name is declared once in the source', () => {
  const declaration = /^export (?:abstract |async )?(?:function\*?|const|class|interface|type) (\w+)/gm;
  const exported = [...SOURCES].flatMap(([file, text]) =>
    Array.from(text.matchAll(declaration), ([, name]) => ({ file, name })),
  );
  expect(exported.length).toBeGreaterThan(SOURCES.size);
  expect([...Map.groupBy(exported, ({ name }) => name).values()].filter((group) => group.length > 1)).toEqual([]);
});

test("an API that VS Code's Node lacks does not compile in the extension", () => {
  const statements = [
    'Map.groupBy([1], String);',
    'Temporal.Now.instant();',
    "RegExp.escape('.');",
    'new Map().getOrInsert(1, 2);',
    "import('node:util').then((util) => util.convertProcessSignalToExitCode);",
  ];
  const config = {
    extends: resolve('src/extension/tsconfig.json'),
    compilerOptions: { rootDir: '.' },
    include: ['probe.ts'],
  };
  const directory = createTempDirectory({ 'probe.ts': statements.join('\n'), 'tsconfig.json': JSON.stringify(config) });
  const compiler = resolve('node_modules/@typescript/native/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [compiler, '-p', '.'], { cwd: directory, encoding: 'utf8' });
  expect(Array.from(stdout.matchAll(/^probe\.ts\((\d+),/gm), ([, line]) => Number(line))).toEqual([2, 3, 4, 5]);
});
