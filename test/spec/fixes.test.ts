import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import { mutatedSpecArbitrary } from './mutated-specs';
import { serializeSpec } from './support';

const SPECS = [
  'model: poisson\ntime_unit: hours\nrates: { h0: 11, h1: 52 }\ncosts:\n  miss: 23\n  false_alarm: 34\ndeadline: 96\nprior: 0.37\n',
  'model: poisson\ntime_unit: hours\nmtbf:\n  h0: 3000\n  h1: 1200\nlook_every: 48\ntargets: { false_alarm: 0.04, miss: 0.13 }\n',
  'model: wiener\ntime_unit: hours\ndrift: { h0: 12, h1: 17 }\ncontrol:\n  cost: 3*u^2\n  levels: [4, 7]\nnoise: 19\ndeadline: 72\n',
];

/** Typing errors whose intended meaning is unambiguous, as [pattern, replacer]. */
const TYPOS = [
  [/(?<=\w): (?=[\d{[])/g, () => ' '],
  [/(?<=\w): (?=\d)/g, () => ':'],
  [/(?<=\w): (?=\d)/g, () => ' = '],
  [/, (?=\w+:)/g, () => ' '],
  [/ \}/g, () => ''],
  [/(?<=\n)(?=\w+: \d)/g, () => '\t'],
  [/(?<=\n)(?=\w+: \d)/g, () => '  '],
  [/(?<=\n) {2}/g, () => '\t'],
  [/(?<=\n) {2}(?=\w+: \d+\n\w)/g, () => ''],
  [/\*/g, () => ''],
  [/(?<=(deadline|look_every): )\d+/g, (hours) => `${hours / 24} days`],
  [/(?<=(deadline|look_every): )\d+/g, (hours) => `${hours * 60}min`],
  [/(?<=(miss|noise): )\d\d/g, (number) => `${number / 1000}k`],
  [/\b[a-z_]{5,}(?=:)/g, (key) => key[0] + key[2] + key[1] + key.slice(3)],
];

test('each fix of a typo restores the original spec', () => {
  let fixCount = 0;
  for (const spec of SPECS) {
    for (const [pattern, introduceTypo] of TYPOS) {
      for (const { index, 0: original } of spec.matchAll(pattern)) {
        const text = spec.slice(0, index) + introduceTypo(original) + spec.slice(index + original.length);
        const fixes = readSpec(text).diagnostics.flatMap((diagnostic) => diagnostic.fixes);
        if (!readSpec(text).spec) expect(fixes, text).not.toEqual([]);
        for (const { edits, title } of fixes)
          expect(serializeSpec(applyEdits(text, edits)), `${title}\n${text}`).toBe(serializeSpec(spec));
        fixCount += fixes.length;
      }
    }
  }
  expect(fixCount).toBeGreaterThan(100);
});

test('no fix adds an error, or drops a digit unless its title says so', async () => {
  const property = fc.property(mutatedSpecArbitrary, (text) => {
    const { diagnostics } = readSpec(text);
    for (const { title, edits } of diagnostics.flatMap(({ fixes }) => fixes)) {
      const fixed = applyEdits(text, edits);
      const remaining = readSpec(fixed).diagnostics.map(({ message }) => message);
      expect(remaining.length).toBeLessThan(diagnostics.length);
      expect(diagnostics.map(({ message }) => message)).toEqual(expect.arrayContaining(remaining));
      const countDigits = (spec) => spec.replace(/\D/g, '').length;
      if (!/^(Remove|Write|Change|Set) /.test(title))
        expect(countDigits(fixed), title).toBeGreaterThanOrEqual(countDigits(text));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test('moving a key also moves its comment', () => {
  const text = 'model: wiener\ncosts:\n  deadline: 4 # by Friday\n  miss: 2\n';
  expect(applyEdits(text, readSpec(text).diagnostics[0].fixes[0].edits)).toBe(
    'model: wiener\ncosts:\n  miss: 2\ndeadline: 4 # by Friday\n',
  );
});
