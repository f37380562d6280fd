// The JSON Schema and the tables of docs/spec.md are generated. `npx vitest run test/spec -u` rewrites them.
import { readdirSync, readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { groupThousands } from '../../src/numerics/format';
import { describeValue, getKeyModels, ROOT_KEY } from '../../src/spec/keys';
import { SPEC_LIMITS } from '../../src/spec/limits';
import { readSpec } from '../../src/spec/read';
import { SPEC_SCHEMA } from '../../src/spec/schema';
import { KEY_METADATA } from '../../src/spec/schema-parts';
import { TWO_RATES } from './support';

const readText = (path) => readFileSync(path, 'utf8');
const listFiles = (directory, extension) =>
  readdirSync(directory, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => `${directory}/${name}`);
const formatTable = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

async function expectFileSnapshot(path, content) {
  await expect(await format(content, { ...(await resolveConfig(path)), filepath: path })).toMatchFileSnapshot(
    `../../${path}`,
  );
}

function buildKeyRow(key) {
  const { path, isRequired, description, leaf } = key;
  const model = getKeyModels(key).join(', ');
  const notes = [model && `${model[0].toUpperCase()}${model.slice(1)} only.`, isRequired && 'Required.', description];
  return [
    `\`${path.replace('*', 'NAME')}\``,
    leaf ? describeValue(key) : 'a section',
    key.default ? `\`${key.default}\`` : '',
    notes.filter(Boolean).join(' '),
  ];
}

const listDescendantKeys = (parent) => parent.children.flatMap((child) => [child, ...listDescendantKeys(child)]);

function formatKeyTables() {
  const header = ['key', 'value', 'default', 'meaning'];
  const sections = ROOT_KEY.children.filter(({ children }) => children.length > 0);
  return [
    formatTable(header, ROOT_KEY.children.map(buildKeyRow)),
    '### Within sections',
    formatTable(header, sections.flatMap(listDescendantKeys).map(buildKeyRow)),
  ].join('\n\n');
}

function formatLimitTable() {
  return formatTable(
    ['what', 'at most'],
    [
      ['a spec, also with its aliases written out', `${SPEC_LIMITS.maxBytes / 2 ** 20} MB`],
      ['nesting of lists and sections', SPEC_LIMITS.maxDepth],
      ["items in a list, other than a sweep's", groupThousands(SPEC_LIMITS.maxListItems)],
      ['items in all lists together', groupThousands(SPEC_LIMITS.maxTotalListItems)],
      ['points of a sweep, in all', groupThousands(SPEC_LIMITS.maxSweepPoints)],
      ['errors shown at a time', SPEC_LIMITS.maxErrors],
    ],
  );
}

test('the reference page is up to date', async () => {
  const parts = [formatKeyTables(), formatLimitTable()];
  const page = readText('docs/spec.md').replace(
    /(<!-- Generated .*\n)[^]*?(?=<!-- End)/g,
    (_, opening) => `${opening}\n${parts.shift()}\n\n`,
  );
  expect(parts).toEqual([]);
  await expectFileSnapshot('docs/spec.md', page);
});

test('the JSON Schema is up to date', async () => {
  const schema = z.toJSONSchema(SPEC_SCHEMA, {
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      const metadata = KEY_METADATA.get(zodSchema);
      if (metadata) jsonSchema.description = metadata.description;
      if (metadata?.default)
        jsonSchema.default = Number.isNaN(Number(metadata.default)) ? metadata.default : Number(metadata.default);
    },
  });
  const properties = { $schema: { type: 'string' }, ...schema.properties };
  await expectFileSnapshot(
    'language/seqtest.schema.json',
    JSON.stringify({ title: 'Seqtest spec', description: ROOT_KEY.description, ...schema, properties }),
  );
});

test('the defaults in the schema match those that the reader uses', () => {
  const serializeProblem = (text) =>
    JSON.stringify(readSpec(text).spec!.problem, (_, value) => (value?.evaluateIn ? value.evaluate(2) : value));
  for (const { path, default: value } of listDescendantKeys(ROOT_KEY).filter(
    (key) => key.default && !/^(data|sweep)/.test(key.path),
  )) {
    const base = path === 'share' ? TWO_RATES : 'model: wiener\ncontrol: { levels: 1 }\n';
    const { start, end, text } = readSpec(base).setValue(path, value);
    expect(serializeProblem(base.slice(0, start) + text + base.slice(end)), path).toBe(serializeProblem(base));
  }
});

const specs = [
  ...['README.md', ...listFiles('docs', '.md')].flatMap((path) =>
    [...readText(path).matchAll(/^```yaml\n([^]*?)^```/gm)].map(([, text]) => [path, text]),
  ),
  ...listFiles('examples', '.seqtest').map((path) => [path, readText(path)]),
];

test.each(specs)('a spec in %s has no diagnostics', (_, text) => expect(readSpec(text).diagnostics).toEqual([]));

test('every diagnostic code of a spec is documented', () => {
  const sources = [...listFiles('src/spec', '.ts'), ...listFiles('src/formula', '.ts')].map(readText).join('');
  const codes = new Set(
    [...sources.matchAll(/\b(?:report|createError|createFormulaError)\(\s*'([a-z-]+)'/g)].map(([, code]) => code),
  );
  expect(codes.size).toBeGreaterThan(25);
  expect([...codes].filter((code) => !readText('docs/diagnostics.md').includes(`\`${code}\``))).toEqual([]);
});
