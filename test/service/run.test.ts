import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { solveProblem } from '../../src/core/solve/solve';
import { createDataOpener } from '../../src/node/data-access';
import { runOnData } from '../../src/service/run';
import { applyEdits, type Fix } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import { COUNTS, runSpec, SIGNAL } from '../core/monitor/run-spec';
import { createDataSource } from '../data/read-helpers';
import { runSpecOnFile, addDataSection } from '../data/run-helpers';

const getCodes = ({ diagnostics }: ReturnType<typeof runSpec>) => diagnostics.map(({ code }) => code);
const parseFixedSpec = (text: string, { edits }: Fix) => readSpec(applyEdits(text, edits)).spec!;

describe('a run', () => {
  it('reports the stopping time and row, and the rows that it ignored', () => {
    const { result } = runSpec(COUNTS, 'times: t, start: 10', ['id,t', 'a,9', 'b,10.5', 'd,20']);
    expect(result).toMatchObject({ verdict: 'h0', row: 3, observed: 1, decision: 0, timeToGo: null });
    expect(result).toMatchObject({ rowsUsed: 1, rowsIgnored: 1, rowsBeforeStart: 1, endAssumed: true });
  });

  it('continues, with the remaining time', () => {
    const { result } = runSpec(COUNTS, 'gaps: t', ['t', 0.5, 0.5]);
    expect(result.posterior).toBeCloseTo(1 / (1 + Math.exp(2) / 9), 14);
    expect(result.timeToGo).toBeGreaterThan(0);
  });

  it("reports a soft loss's decision", () => {
    const { run, design } = runSpec('model: wiener\nloss: squared\ncosts: { time: 0.01 }\n', 'values: x', ['x', 30]);
    expect(run.result).toMatchObject({ verdict: 'h1', decision: design.region!.upperDecision });
  });

  it('identifies its file by SHA-256', () => {
    const { run } = runSpec(COUNTS, 'gaps: t', ['t', 0.5]);
    expect(run.file.computeSha256()).toBe(createHash('sha256').update('t\n0.5\n').digest('hex'));
  });

  it.each([
    ['coal', 'h1'],
    ['earthquakes', 'h1'],
  ])('gives a verdict on the %s example', (name, verdict) => {
    const path = `examples/data/${name}.seqtest`;
    const document = readSpec(readFileSync(path, 'utf8'));
    const { run, diagnostics } = runOnData(
      document,
      solveProblem(document.spec!.problem),
      createDataOpener('examples/data'),
    );
    expect([run?.result.verdict, diagnostics]).toEqual([verdict, []]);
  });
});

describe("a run's diagnostics", () => {
  it('name the file, the row and the cause, and are located at the key that reads the column', () => {
    const { diagnostics, document, run } = runSpec(COUNTS, 'counts: n, exposure: km', ['n,km', '1,1', '2,far']);
    const [{ code, message, start, end, severity }] = diagnostics;
    expect(code).toBe('data-number');
    expect(message).toMatch(/^data.csv, row 3: "far" is not a number/);
    expect([document.text.slice(start, end), severity, run]).toEqual(['exposure: km', 'error', null]);
  });

  it.each([
    ['model: poisson\nrates: { h0: 1, h1: 1.5 }\ncosts: { time: 1 }\n', 'gaps: x', ['x'], 'no-test-to-run'],
    [
      'model: poisson\nrates: { h0: 1, h1: 5 }\ncosts: { time: 1 }\nprior: 0.01\n',
      'counts: x',
      ['x', 47],
      'no-test-to-run',
    ],
    ['model: wiener\ncosts: { time: 0.01 }\n', 'values: x', ['x', 1], 'standard-noise'],
    [COUNTS, 'times: x, start: 0, end: 1', ['x', 0.5, 2], 'events-after-end'],
    ['model: wiener\ncontrol: { range: u > 0 }\ncosts: { time: 1 }\n', 'values: x', ['x'], 'no-test-to-run'],
    [COUNTS, 'times: x, start: 2024', ['x', 1, 2], 'data-nothing-watched'],
    [`${SIGNAL}deadline: 20\n`, 'values: x, exposure: 21', ['x', 10], 'batched-data'],
    [COUNTS, 'times: x, start: 0, end: 9', ['x,y', ',1'], 'data-empty-cells'],
    [COUNTS, 'times: x, start: 0, event: { y: failure }', ['x,y', '1,breakdown'], 'no-event-rows'],
    [COUNTS, 'gaps: x', ['x', 1, '', 1], 'empty-line'],
    [COUNTS, 'gaps: x', ['x', 1, '""', 1], 'data-missing'],
    [SIGNAL, 'values: x, intensity: 2', ['x', 1], 'other-intensity'],
    [SIGNAL, 'values: x', ['year,x', '2001,0', '2000,1'], 'newest-first'],
    [SIGNAL, 'values: x, exposure: y', ['x,y', '0.85e308,1.7e308', '0.85e308,1.7e308'], 'data-number'],
  ])('%j with %s on %j include %s', (spec, keys, lines, code) => {
    expect(getCodes(runSpec(spec, keys, lines))).toContain(code);
  });

  it('give the error probabilities at the batch length, and a fix', () => {
    const { diagnostics, document, result } = runSpec(SIGNAL, 'values: x, exposure: 2', ['x', 1, 1]);
    expect(result.batches!.h0!.errorProbability).toBeLessThan(0.03);
    expect(diagnostics[0].message).toMatch(/rows of 2 time units.*has 2\.\d+% false alarms/);
    expect(parseFixedSpec(document.text, diagnostics[0].fixes[0]).problem.schedule).toMatchObject({ every: 2 });
  });

  it('suggest the most similar column name', () => {
    const { diagnostics, document } = runSpec(COUNTS, 'counts: VanKilled', ['id,"Van, killed"', '1,2']);
    expect(diagnostics[0].code).toBe('data-column');
    expect(parseFixedSpec(document.text, diagnostics[0].fixes[0]).data!.column).toBe('Van, killed');
  });

  it('note a verdict that depends on an unterminated row', () => {
    const { document, solution } = runSpec(COUNTS, 'gaps: x', ['x']);
    const getCodesForCsv = (text: string) =>
      runOnData(document, solution, () => createDataSource(text)).diagnostics.map(({ code }) => code);
    expect(getCodesForCsv(`x${'\n0.01'.repeat(4)}`)).toEqual(['unfinished-row']);
    expect(getCodesForCsv(`x${'\n0.01'.repeat(4)}\n`)).toEqual([]);
  });

  it('offer a look interval that matches the rows, and a deadline on a look', () => {
    const { diagnostics, document } = runSpec(`${SIGNAL}look_every: 1\ndeadline: 20\n`, 'values: x, exposure: 7', [
      'x',
      3,
    ]);
    expect(diagnostics[0].message).toMatch(/^The rows, of 7 time units, are not the looks that were planned/);
    expect(parseFixedSpec(document.text, diagnostics[0].fixes[0]).problem.schedule).toMatchObject({
      every: 7,
      deadline: 14,
    });
  });
});

it('reports a file that is locked after it was opened', () => {
  const locked = { ...createDataSource('n\n1\n'), readChunks: () => expect.fail('EBUSY: resource busy or locked') };
  expect(runSpecOnFile(addDataSection(COUNTS, 'counts: n'), locked).error).toMatchObject({
    code: 'data-file',
    message: expect.stringContaining('locked'),
  });
});

it.each([
  ['model: poisson\nrates: { h0: 2, h1: 4 }\n', 'counts: x'],
  ['model: wiener\ntargets: { false_alarm: 5%, miss: 5% }\n', 'values: x'],
  ['model: wiener\ndrift: { h0: 2, h1: 3 }\ncosts: { time: 0.01 }\n', 'values: x'],
])('rejects a run that depends on the defaults of %j, and offers the missing key', (spec, keys) => {
  const { resultText, fixedSpecs } = runSpecOnFile(addDataSection(spec, keys), 'x / 3');
  expect([resultText, fixedSpecs.length > 0]).toEqual(['missing-key', true]);
  for (const text of fixedSpecs) expect(runSpecOnFile(text, 'x / 3').resultText).toMatch(/ at 1 with 3/);
});

it.each([
  ['canary', 'canary', { verdict: 'h0', time: 130, observed: 8 }],
  ['mtbf', 'mtbf-demonstration', { verdict: 'h0', observed: 2, time: expect.closeTo(5944, 0) }],
])('the %s guide contains its example, which gives the documented result', (guide, name, expected) => {
  const text = readFileSync(`examples/${name}.seqtest`, 'utf8');
  for (const part of text.split(/^(?=data:)/m)) expect(readFileSync(`docs/guides/${guide}.md`, 'utf8')).toContain(part);
  const document = readSpec(text);
  const { run, diagnostics } = runOnData(document, solveProblem(document.spec!.problem), createDataOpener('examples'));
  expect(run!.result).toMatchObject(expected);
  expect(diagnostics.filter(({ severity }) => severity !== 'information')).toEqual([]);
});
