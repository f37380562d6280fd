import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import { POISSON, readValidSpec } from './support';
import { mutatedSpecArbitrary } from './mutated-specs';

const repeatLines = (count, formatLine) => Array.from({ length: count }, (_, index) => formatLine(index)).join('');
const getDiagnosticCodes = (text) => readSpec(text).diagnostics.map(({ code }) => code);

test.each([
  ['size', `${POISSON}# ${'x'.repeat(2 ** 20)}`],
  ['size in bytes', `${POISSON}# ${'é'.repeat(2 ** 19)}`],
  ['brackets', `${POISSON}title: ${'['.repeat(100_000)}`],
  ['brackets, one level over', `${POISSON}title: ${'['.repeat(100)}${']'.repeat(100)}`],
  ['dashes', `${POISSON}title:\n${'- '.repeat(100_000)}`],
  ['indentation', repeatLines(1000, (depth) => `${' '.repeat(depth)}a:\n`)],
  ['aliases', `${POISSON}a0: &a0 [x, x]\n${repeatLines(60, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`)}`],
  [
    'merges',
    `${POISSON}a0: &a0 { x: 1 }\n${repeatLines(60, (n) => `a${n + 1}: &a${n + 1} { <<: [*a${n}, *a${n}] }\n`)}`,
  ],
  [
    'nesting through aliases',
    `${POISSON}a0: &a0 [x]\n${repeatLines(110, (n) => `a${n + 1}: &a${n + 1} [*a${n}]\n`)}deadline: *a110`,
  ],
  ['a list', `${POISSON}what_if: { truth: [${'1, '.repeat(1001)}] }`],
])('a spec over the limit on %s gets one error', (_, text) => expect(getDiagnosticCodes(text)).toEqual(['over-limit']));

test('nesting within the limit is validated normally', () => {
  expect(getDiagnosticCodes(`${POISSON}deadline: ${'['.repeat(99)}1${']'.repeat(99)}`)).toEqual(['wrong-kind']);
});

test('a formula over the length or depth limit gets one error', () => {
  expect(getDiagnosticCodes(`${POISSON}deadline: ${'1+'.repeat(5000)}1`)).toEqual(['formula-too-long']);
  expect(getDiagnosticCodes(`${POISSON}deadline: ${'('.repeat(101)}1${')'.repeat(101)}`)).toEqual(['formula-too-deep']);
});

test('a dependency chain of params may be deeper than the call stack', () => {
  const text = `${POISSON}deadline: a0\nparams:\n${repeatLines(15_000, (n) => `  a${n}: a${n + 1}+1\n`)}  a15000: 1`;
  expect(readValidSpec(text).problem.schedule.deadline).toBe(15_001);
});

test('errors after the first 100 are replaced by one over-limit error', () => {
  expect(getDiagnosticCodes(POISSON + repeatLines(500, (n) => `key${n}: 1\n`))).toEqual([
    ...Array(100).fill('unknown-key'),
    'over-limit',
  ]);
});

test('any text gives a spec or errors, with spans and fixes inside the text', async () => {
  const property = fc.property(mutatedSpecArbitrary, (text) => {
    const { spec, diagnostics } = readSpec(text);
    expect(spec === null).toBe(diagnostics.length > 0);
    if (spec)
      expect(JSON.stringify(spec.problem, (_, value) => (Number.isNaN(value) ? 'NaN' : value))).not.toContain('NaN');
    for (const { start, end } of diagnostics.flatMap((diagnostic) => [
      diagnostic,
      ...diagnostic.fixes.flatMap(({ edits }) => edits),
    ])) {
      expect(0 <= start && start <= end && end <= text.length).toBe(true);
    }
    for (const { edits } of diagnostics.flatMap(({ fixes }) => fixes)) expect(applyEdits(text, edits)).not.toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test('a list over the total item limit is rejected before it is parsed', () => {
  const text = `model: wiener\nparams: { x: 1 }\nnoise: x\nsweep: { x: [${'1,'.repeat(400_000)}1] }`;
  expect(readSpec(text).diagnostics).toMatchObject([
    { code: 'over-limit', message: expect.stringContaining('100,000') },
  ]);
});
