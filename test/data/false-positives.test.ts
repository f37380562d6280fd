import { expect, test } from 'vitest';
import { Random } from '../../src/numerics/random';
import { FILE_GENERATORS } from './random-files';
import { getReadError } from './read-helpers';
import { PER_MINUTE_SPEC, runSpecOnFile, addDataSection } from './run-helpers';

/** Short files are the most likely to trigger a validation check by coincidence. */
const ROW_COUNTS = [2, 3, 4, 5, 6, 7, 8, 10, 14, 30];
const FILE_COUNT = 3000;

test.each(Object.entries(FILE_GENERATORS))(
  'at most 1 in 1,000 valid files of %s is rejected',
  { timeout: 60_000 },
  (_, generate) => {
    const random = new Random(1, 0);
    const errors = Array.from({ length: FILE_COUNT }, (_, index) =>
      generate(random, ROW_COUNTS[index % ROW_COUNTS.length]),
    )
      .map(({ text, overrides }) => getReadError(text, overrides))
      .filter((error) => error !== 'no error');
    expect(errors.length, errors.join('\n')).toBeLessThanOrEqual(FILE_COUNT / 1000);
  },
);

test('counts far above the H1 rate give H1, whether constant or rising', () => {
  const random = new Random(2, 0);
  for (let file = 0; file < 200; file++) {
    const [rate, growth] = [15 * 1.03 ** file, file % 2 ? 1 : 1.5];
    const counts = Array.from({ length: 1 + (file % 13) }, (_, row) => random.drawPoisson(rate * growth ** row));
    expect(
      runSpecOnFile(addDataSection(PER_MINUTE_SPEC, 'counts: n'), ['n', ...counts].join(' / ')).resultText,
    ).toMatch(/^h1/);
  }
});

test('cumulative totals of 12 rows are nearly always detected', () => {
  const random = new Random(3, 0);
  const detected = Array.from({ length: 200 }, () => {
    let total = 0;
    const totals = Array.from({ length: 12 }, () => (total += random.drawPoisson(2)));
    return getReadError(['x', ...totals].join('\n'), { kind: 'counts', expected: { minMean: 2, maxMean: 4 } });
  }).filter((error) => error.startsWith('data-running-total'));
  expect(detected.length).toBeGreaterThan(195);
});
