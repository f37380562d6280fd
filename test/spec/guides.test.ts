import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createDataOpener } from '../../src/node/data-access';
import { analyzeSpec } from '../../src/service/analyze';
import { readSpec } from '../../src/spec/read';

test.for([
  ['pass-fail', 'lot-inspection', /accept.* 97 trials with 1 event.*5\.55%/],
  ['surveillance', 'safety-surveillance', /raise a signal.* 8\.61 .* 17 events.* 1\.07 .* 1\.76/],
  ['trial', 'three-looks', /declare efficacy.* 83 pairs.* 413\.1.* 4\.6[78]/],
])('the guide %s shows its example, with the plan and the verdict that it gives', ([guide, example, verdict]) => {
  const page = readFileSync(`docs/guides/${guide}.md`, 'utf8');
  const spec = readFileSync(`examples/${example}.seqtest`, 'utf8');
  expect(page).toContain(spec);
  const { summary } = analyzeSpec(readSpec(spec), 'full', { openData: createDataOpener('examples') });
  expect(summary!.verdict).toMatch(verdict);
  const rows = (page.match(/^\| \d.*/gm) ?? []).map((row) => row.split(/ *\| */).slice(1, -1));
  expect(summary!.plan!.rows).toEqual(expect.arrayContaining(rows));
});
