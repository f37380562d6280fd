import { expect, it } from 'vitest';
import { evaluateSignalAtLooks } from './rule/evaluate-printed-rule';
import { parsePrintedRule } from './rule/parse-printed-rule';
import { findChart, solveSpecText, summarizeSpecText } from './support';

const COUNTS =
  'model: poisson\nrates: { h0: 1, h1: 5 }\ncosts: { time: 0.1, miss: 2, false_alarm: 2 }\ntime_unit: days\n';
const TARGETS = `model: poisson
mtbf: { h0: 3000, h1: 1000 }
time_unit: hours
targets: { false_alarm: 15%, miss: 15% }
deadline: 9000
labels: { h0: accept, h1: reject }
`;
const buildDataSpec = (rest = '') => `data: { file: a.csv, times: t, start: 0${rest} }`;

it('starts with the label, the time and the count, and omits the posterior without costs or a prior', () => {
  const { verdict, verdictTone, headline } = summarizeSpecText(TARGETS + buildDataSpec(', end: 5000'), 't\n1500\n');
  expect(verdict).toMatch(/^Verdict: accept\. The test stopped at 4,392 hours with 1 failure/);
  expect(verdict).not.toContain('probability of H');
  expect(verdictTone).toBe('h0');
  expect(headline).toMatch(/^Data: accept at 4,392 hours/);
});

it('gives the probability of H1 if the spec has costs', () => {
  expect(summarizeSpecText(COUNTS + buildDataSpec(', end: 9'), 't\n0.5\n').verdict).toMatch(
    /decide H0.*probability of H1 is [\d.]+%/,
  );
});

it('says how much longer a test needs, and draws the count as steps', () => {
  const summary = summarizeSpecText(COUNTS + buildDataSpec(), 't\n0.5\n1\n');
  expect(summary.verdict).toMatch(/^Verdict: continue.*needs another.*ended at the last event/);
  const data = findChart(summary, 'run-path').series.find(({ label }) => label === 'Data');
  expect(data).toMatchObject({ shape: 'steps', x: [0, 0.5, 1], y: [0, 1, 2] });
});

it("reports a soft loss's decision", () => {
  const spec = 'model: wiener\nnoise: 1\nloss: squared\ncosts: { time: 0.01 }\ndata: { file: a.csv, values: x }';
  expect(summarizeSpecText(spec, 'x\n4\n3\n').verdict).toMatch(/report d = 0\.9\d+, on the side of H1/);
});

it('gives total time on test and the clock, for several units', () => {
  const data = 'data: { file: a.csv, times: t, start: 2024-03-01, end: 2024-04-01, units: 10 }';
  expect(summarizeSpecText(TARGETS + data, 't\n').verdict).toMatch(
    /2,794 hours of total time on test with no failures\. With 10 units on test, that was 279\.4 hours after the start, on 2024-03-12/,
  );
});

it('states the bound that excludes the other hypothesis, rounded outward, and plots it', () => {
  const accepted = summarizeSpecText(`${TARGETS}confidence: 90%\n${buildDataSpec(', end: 7000')}`, 't\n1900\n3300\n');
  expect(accepted.verdict).toContain('MTBF at least 955 hours, with 90% confidence. The estimate is 2,172 hours.');
  const { series, marks } = findChart(accepted, 'estimate');
  expect(series[0].x).toEqual([expect.closeTo(792.12, 2), expect.closeTo(11482.3, 1)]);
  expect(marks.map(({ value }) => value)).toEqual([3000, 1000]);
  expect(summarizeSpecText(TARGETS + buildDataSpec(), 't\n100\n200\n').verdict).toMatch(
    /reject.*MTBF at most [\d,]+ hours, with 95%/,
  );
});

it('gives a bound, and no infinite estimate, where nothing failed', () => {
  const summary = summarizeSpecText(`${TARGETS}confidence: 90%\n${buildDataSpec(', end: 3000')}`, 't\n');
  expect(summary.verdict).toMatch(/MTBF at least 1,213 hours, with 90% confidence\.$/);
  expect(
    findChart(summary, 'estimate')
      .series.flatMap(({ x }) => x)
      .every(Number.isFinite),
  ).toBe(true);
});

it('lists the error probabilities at the actual looks first, and plots and tabulates the applied limits', () => {
  const text = `model: wiener
noise: 1
drift: { h0: 0, h1: 0.5 }
targets: { false_alarm: 5%, miss: 10% }
looks: [16, 32, 48]
data: { file: a.csv, values: x, exposure: n }`;
  const csv = 'x,n\n4,19\n4,17\n';
  const { batches, looks } = solveSpecText(text, csv).run!.result;
  const summary = summarizeSpecText(text, csv);
  expect(summary.headline).toContain('As run');
  expect(summary.keyQuantities.map(({ value }) => value)).toEqual(
    ['errorProbability', 'meanTime'].flatMap((figure) => [batches!.h0[figure], batches!.h1[figure]]),
  );
  const drawn = findChart(summary, 'run-path').series.find(({ tone }) => tone === 'h1');
  expect([drawn.x.slice(0, 2), drawn.y.slice(0, 2)]).toEqual([[19, 36], looks!.map(({ h1 }) => h1)]);
  const { rows } = summary.sections[0].tables.find(({ id }) => id === 'used-limits')!;
  expect(Number(rows[1][2])).toBeCloseTo(looks![1].h1!, 2);
});

it('prints the plan that was applied to the data, if the design is randomized', () => {
  const text = 'model: wiener\nnoise: 1\ntargets: { false_alarm: 5%, miss: 20% }\nlook_every: 8\n';
  expect(summarizeSpecText(text).rule[0]).toContain('draw lots');
  const { rule, keyQuantities } = summarizeSpecText(`${text}data: { file: a.csv, values: x, exposure: 8 }`, 'x\n4\n');
  expect(rule[0]).not.toContain('draw lots');
  const falseAlarms = evaluateSignalAtLooks(parsePrintedRule({ rule, plan: null }), 0, 1, false);
  expect(falseAlarms / keyQuantities[0].value).toBeCloseTo(1, 3);
});

it('shows a warning about the data in the headline too', () => {
  const { headline, notices } = summarizeSpecText(TARGETS + buildDataSpec(', end: 1000'), 't\n500\n1200\n');
  expect(notices.map(({ severity }) => severity)).toContain('warning');
  expect(headline).toContain('⚠ 1 warning');
});
