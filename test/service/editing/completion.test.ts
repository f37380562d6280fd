import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyzeSpec } from '../../../src/service/analyze';
import { prepareCompletion } from '../../../src/service/editing';
import { applyEdits } from '../../../src/spec/diagnostic';
import { readSpec } from '../../../src/spec/read';
import { mutatedSpecArbitrary } from '../../spec/mutated-specs';
import { POISSON, readValidSpec, WIENER } from '../../spec/support';
import { parseCursorMarker } from './cursor';

const bytes = new TextEncoder().encode('Pump log\ndate;Flow (m3/s);a, b\n2024-01-05;2;3\n2024-01-06;2;3\n');
const DATA = { name: 'log.csv', byteLength: bytes.length, readChunks: () => [bytes] };

function getCompletions(marked) {
  const { dataFile, getItems } = prepareCompletion(...parseCursorMarker(marked));
  return getItems(dataFile === 'log.csv' ? DATA : undefined);
}
const getLabels = (marked) => getCompletions(marked).map(({ label }) => label);

function acceptCompletion(marked, label) {
  const { span, text } = getCompletions(marked).find((item) => item.label === label)!;
  return applyEdits(parseCursorMarker(marked)[0], [{ ...span, text }]);
}

describe('keys', () => {
  test.each([
    [`${POISSON}costs:\n  miss: 2\n  ‸`, ['time', 'false_alarm']],
    [`${POISSON}costs:\r\n  fa‸\r\n  miss: 2\r\nprior: 0.5`, ['time', 'false_alarm']],
    [`${POISSON}COSTS: { ‸`, ['time', 'miss', 'false_alarm']],
    [`${POISSON}costs: { time: max(1, 2), m‸, false_alarm: 2 }`, ['miss']],
    [`${POISSON}costs: { ‸ }\ntargets: {}`, ['time']],
    ['model: poisson\nrates: { h0: 1\ntargets:\n  ‸', ['false_alarm', 'miss']],
    [`${POISSON}data:\n  exposure: { ‸ }`, ['totals', 'counter']],
    [`${WIENER}loss:\n  ‸`, ['h0', 'h1', 'decisions']],
    [`${WIENER}sweep:\n  ‸\nparams: { a: 1, Big: 2 }`, ['a', 'Big']],
    [`${WIENER}sweep:\n  a: { from: 1, ‸ }`, ['to', 'points', 'scale']],
    ['{\n"model": "wiener",\n"drift": {"h0":1, "‸"}}', ['h1']],
    [`${POISSON}# cos‸`, []],
    [`${POISSON}colour:\n  ‸`, []],
    [`${POISSON}params:\n  ‸`, []],
    [`${POISSON}title: a ‸`, []],
  ])('%j', (marked, labels) => expect(getLabels(marked)).toEqual(labels));

  test("at the top level are the model's keys that are still absent", () => {
    expect(getLabels(`${POISSON}costs:\n  miss: 2\n‸`)).toEqual([
      'title',
      'params',
      'time_unit',
      'prior',
      'deadline',
      'look_every',
      'looks',
      'fastest_at',
      'stop_early',
      'labels',
      'confidence',
      'what_if',
      'sweep',
      'data',
    ]);
    expect(getLabels(`‸\n${WIENER}`)).toContain('control');
  });

  test.each([
    'params',
    'drift',
    'noise',
    'time_unit',
    'costs',
    'targets',
    'prior',
    'loss',
    'control',
    'deadline',
    'look_every',
    'labels',
    'confidence',
    'what_if',
  ])('%s is inserted with a valid value, in block and flow style', (key) => {
    for (const marked of [`${WIENER}‸`, '{ model: wiener, ‸ }']) {
      const { diagnostics, hasKey } = readSpec(acceptCompletion(marked, key));
      expect([diagnostics, hasKey(key)]).toEqual([[], true]);
    }
  });

  test('adapt to the existing text', () => {
    expect(acceptCompletion(`${WIENER}no‸se: 2`, 'noise')).toBe(`${WIENER}noise: 2`);
    expect(readValidSpec(acceptCompletion(`${WIENER}params: { k: 1 }\nnoise: k\nsw‸`, 'sweep')).sweep[0].name).toBe(
      'k',
    );
    expect(
      readValidSpec(acceptCompletion(`${WIENER}targets: { miss: 0.1, false_alarm: 0.1 }\n‸`, 'costs')).problem.costs
        .time,
    ).toBe(1);
  });
});

describe('values', () => {
  test.each([
    ['model: ‸', 'wiener', 'model: wiener'],
    ['model:‸', 'wiener', 'model: wiener'],
    ['loss: zero-o‸ # simple', 'zero-one', 'loss: zero-one # simple'],
    ['{"model": "w‸"}', 'wiener', '{"model": "wiener"}'],
    ['rates: ‸', '{ h0: 1, h1: 5 }', 'rates: { h0: 1, h1: 5 }'],
    ['control:\n  range:\n  - ‸', 'u > 0', 'control:\n  range:\n  - u > 0'],
    ['control: { cost: 2*(ba‸\nparams:\n  base: 1', 'base', 'control: { cost: 2*(base\nparams:\n  base: 1'],
    ['control:\n  cost: 1 +\n    ‸', 'u', 'control:\n  cost: 1 +\n    u'],
    ['what_if: { truth: [1, sq‸] }', 'sqrt', 'what_if: { truth: [1, sqrt] }'],
    ['data:\n  counts: Flow (‸\n  file: "log.csv"', 'Flow (m3/s)', 'data:\n  counts: Flow (m3/s)\n  file: "log.csv"'],
    ['data: { file: log.csv, exposure: ‸ }', 'a, b', 'data: { file: log.csv, exposure: "a, b" }'],
  ])('%j', (marked, label, expected) => expect(acceptCompletion(marked, label)).toBe(expected));

  test('a variable is offered only where it is defined, and nothing inside a number', () => {
    expect(getLabels('noise: ‸')).not.toContain('u');
    expect(getLabels('noise: 1.5‸')).toEqual([]);
    expect(getLabels('prior: 0.2‸')).toEqual([]);
  });

  test('min completes to minimax at the start of a prior, and to the function later in it', () => {
    for (const marked of ['prior: ‸', 'prior: min‸']) {
      expect(getLabels(marked).filter((label) => label.startsWith('min'))).toEqual(['minimax']);
    }
    expect(getLabels('prior: 0.5*min‸')).toContain('min');
  });

  test('a function is inserted with parentheses and has documentation', () => {
    expect(getCompletions('noise: l‸').find(({ label }) => label === 'ln')).toMatchObject({
      snippet: 'ln($1)',
      documentation: expect.stringContaining('natural'),
    });
  });
});

test('an empty file is offered complete, valid specs', () => {
  const templates = getCompletions('# mine\npoi‸').filter(({ kind }) => kind === 'template');
  expect(templates).toHaveLength(9);
  for (const { label } of templates) {
    const { diagnostics } = analyzeSpec(readSpec(acceptCompletion('# mine\npoi‸', label)), 'brief', { openData: null });
    expect(
      diagnostics.filter(({ code }) => code !== 'targets-beaten'),
      label,
    ).toEqual([]);
  }
  expect(getCompletions(`${WIENER}‸`).some(({ kind }) => kind === 'template')).toBe(false);
});

test('for any text and offset, the replaced span contains the cursor and no line break', async () => {
  const property = fc.property(mutatedSpecArbitrary, fc.noBias(fc.nat(170)), (text, position) => {
    const offset = Math.min(position, text.length);
    for (const { span } of prepareCompletion(text, offset).getItems(DATA)) {
      expect(span.start <= offset && offset <= span.end && !text.slice(span.start, span.end).includes('\n')).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
