import { expect, test } from 'vitest';
import { buildSweepResult } from '../../src/service/sweep/result';
import { readSpec } from '../../src/spec/read';
import { findChart, summarizeSpecText } from './support';

const getRuleText = (text) => summarizeSpecText(text).rule.join(' ');
const listChartIds = (text) => summarizeSpecText(text).sections.flatMap(({ charts }) => charts.map(({ id }) => id));
const buildControlSpec = (cost, range) =>
  `model: wiener\ncosts: { time: 0.2 }\ncontrol:\n  cost: ${cost}\n  range: ${range}`;
const PAPER = 'model: poisson\ncosts: { miss: 2, false_alarm: 2 }\n';
const ABSTAIN = `model: wiener
loss: { h0: "if(d == 0.5, 0.15, d)", h1: "if(d == 0.5, 0.15, 1 - d)", decisions: [0, 0.5, 1] }
costs: { time: 0.05 }
`;

test.for([
  [`${PAPER}rates: { h0: 5, h1: 1 }`, 'as soon as the count is no more than 2.4853·t − 0.7439'],
  [`${PAPER}mtbf: { h0: 1, h1: 0.2 }\ntime_unit: days`, 'at 0.2993 days with no failure, 0.7017 with one'],
  [
    'model: poisson\nrates: { h0: 5, h1: 1 }',
    'run the test with chance 98.298%, and otherwise decide H0 (rate 5) at once',
  ],
  ['model: poisson\nrates: { h0: 1, h1: 1.5 }\ncosts: { false_alarm: 3 }', 'decide H1 (rate 1.5) with chance 25%'],
  ['model: poisson\nrates: { h0: 500, h1: 501 }\ntargets: { miss: 0.1, false_alarm: 0.05 }', '500.49983·t + 1446.3'],
  [
    'model: wiener\ncontrol: { cost: 0.5*u^2 + 1.34*u, range: u != 0 }\nprior: 0.625',
    'u = −1.493. Decide H1 (drift 1) as soon as the signal X falls to −0.7463·t − 0.8879',
  ],
  [buildControlSpec('u^2*(0.3 - 0.28*exp(-1e10*(u - 3.21743)^2)) + 0.01*u^3', 'u > 0'), 'u = 3.21743.'],
  [buildControlSpec('"if(u <= 2.99996, 0.1, 0.2*u^2)"', 'u > 0'), 'u = 2.99996.'],
  [buildControlSpec('0.1', '0 < u <= 1.99996'), 'u = 1.99996.'],
  [`${ABSTAIN}prior: 0.16`, 'Report d = 0.5 as soon as the signal X rises to 0.5·t + 0.5948'],
  [`${ABSTAIN}prior: 0.6`, '(ending in d = 0 or d = 0.5), or between 0.7433 and 0.9103 (ending in d = 0.5 or d = 1)'],
])("the rule's sentences: %j", ([text, expected]) => {
  expect(getRuleText(text)).toContain(expected);
});

test('a degenerate case has the chart that explains it', () => {
  expect(listChartIds(`${PAPER}rates: { h0: 1, h1: 1.5 }`)).toEqual(['worth', 'value', 'wrong-prior']);
  expect(listChartIds('model: wiener\ncontrol: { cost: 0.5*u^2 + 1.5*u, range: u != 0 }')).toEqual([
    'eta',
    'running-cost',
  ]);
});

test("a rule's risk line touches the best possible at its own prior, and lies above it elsewhere", () => {
  const summary = summarizeSpecText(`${PAPER}rates: { h0: 1, h1: 5 }\nprior: 0.35`);
  const [rule, best, minimax] = findChart(summary, 'wrong-prior').series;
  const gaps = best.x.map((prior, index) => (1 - prior) * rule.y[0]! + prior * rule.y[1]! - best.y[index]!);
  expect(Math.min(...gaps)).toBeCloseTo(0, 12);
  expect(minimax.y[0]).toBeCloseTo(0.68152, 3);
});

test('the plan by events follows the lines', () => {
  const plan = summarizeSpecText(`${PAPER}rates: { h0: 1, h1: 5 }`).plan!;
  expect(plan.rows.slice(0, 2)).toEqual([
    ['0', '0.2993', '–'],
    ['1', '0.7017', '0.1752'],
  ]);
});

test('a heat map labels its degenerate and invalid cells', () => {
  const { spec } = readSpec(
    'model: poisson\nparams: { x: 5, y: 2 }\nrates: { h0: 1, h1: x }\ncosts: { miss: y, false_alarm: 2 }\nsweep: { x: [5, 1, 1.5], y: [2, 3] }',
  );
  const { section, fields } = buildSweepResult(spec!, 'h0.p95Time');
  expect(section.charts[0].heatMap!.cells[0]).toEqual(['error', 'testing never pays', expect.closeTo(0.7017, 4)]);
  expect(fields.map(({ path }) => path)).toContain('risk');
});

test('a limit is named after the decision that it leads to', () => {
  const [{ series }] = summarizeSpecText(`${ABSTAIN}prior: 0.16`).sections[0].charts;
  expect(series.slice(0, 2).map(({ label }) => label)).toEqual(['Decide H0', 'Report d = 0.5']);
});

const DEMONSTRATION = `model: poisson
time_unit: hours
mtbf: { h0: 3000, h1: 1000 }
targets: { false_alarm: 15%, miss: 15% }
deadline: 9000
labels: { h0: accept, h1: reject }
`;

test('with targets and labels, the summary mentions neither costs nor "decide H1"', () => {
  const summary = summarizeSpecText(DEMONSTRATION);
  const { headline, rule, plan, keyQuantities, sections } = summary;
  expect(rule[0]).toMatch(/^Accept at 2,794 hours with no failure, 4,392 with one/);
  expect(JSON.stringify([headline, rule, plan, keyQuantities.map(({ label }) => label)])).not.toMatch(
    /risk|cost|prior/i,
  );
  expect(JSON.stringify(summary)).not.toMatch(/decid(e|ing) H[01]/i);
  expect(sections.at(-1)!.id).toBe('value');
});

test('a spec with MTBFs has MTBFs in its charts and tables', () => {
  const summary = summarizeSpecText(`${DEMONSTRATION}what_if: { mtbf: [1500] }`);
  const { x, marks, series } = findChart(summary, 'operating-characteristic');
  expect(x.label).toBe('True MTBF (hours)');
  expect(marks.map(({ value }) => value)).toEqual([3000, 1000]);
  expect(series[0].y[series[0].x.indexOf(3000)]).toBeCloseTo(0.15, 6);
  expect(summary.sections.find(({ id }) => id === 'truth')!.tables[0].rows[0].slice(0, 2)).toEqual(['1500', '57.1%']);
});

test('the region of each verdict is shaded, on its own side', () => {
  const { series } = findChart(summarizeSpecText(`${PAPER}rates: { h0: 5, h1: 1 }`), 'limits');
  expect(series.filter(({ shade }) => shade).map(({ tone, shade }) => [tone, shade])).toEqual([
    ['h0', 'above'],
    ['h1', 'below'],
  ]);
});
