// One synthetic sheet, saved as CSV by LibreOffice 7.4 with US and with German settings. Its last row sums the hours.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createDataSource } from './read-helpers';
import { runSpecOnFile, LEVEL_SPEC, MTBF_SPEC, addDataSection } from './run-helpers';

describe.each([
  ['us.csv', 'Total'],
  ['german.csv', 'Summe'],
])('%s', (name, footer) => {
  const file = createDataSource(readFileSync(join(import.meta.dirname, 'spreadsheets', name)));
  const expected = runSpecOnFile(addDataSection(MTBF_SPEC, 'times: h; start: 0'), 'h / 78.5 / 1252.5 / 1480').run!
    .result;

  test.each([
    ['times: Hours; start: 0', 'data-total-row'],
    ['times: Failed at; start: 2025-01-06 08:00', 'data-empty-cells'],
    ['times: [Day, Time]; start: 6 Jan 2025 8:00 AM', 'data-empty-cells'],
    ['times: Serial; start: 2025-01-06 08:00', 'data-empty-cells'],
  ])('with %s is rejected for its footer, and after the quick fix reads like a clean file', (keys, code) => {
    const { error, fixedSpecs } = runSpecOnFile(addDataSection(MTBF_SPEC, keys), file);
    expect([error!.code, error!.message, error!.fixes[0].title]).toEqual([
      code,
      expect.stringContaining('row 8'),
      `Leave out the row "${footer}"`,
    ]);
    const { verdict, time, observed, posterior } = expected;
    expect(runSpecOnFile(fixedSpecs[0], file).run!.result).toMatchObject({
      verdict,
      time,
      observed,
      posterior,
      row: 6,
    });
  });

  test('parses values that have a unit', () => {
    expect(runSpecOnFile(addDataSection(LEVEL_SPEC, 'values: Inlet; exposure: 1'), file).resultText).toBe(
      'continue at 3 with 63',
    );
  });
});
