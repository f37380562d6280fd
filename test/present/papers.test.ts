import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderChartSvg } from '../../src/present/render/svg';
import { analyzeSpec } from '../../src/service/analyze';
import { buildSweepResult } from '../../src/service/sweep/result';
import { readSpec } from '../../src/spec/read';

function buildExampleChart(example, id) {
  const document = readSpec(readFileSync(`examples/papers/${example}.seqtest`, 'utf8'));
  const sections = id.startsWith('sweep')
    ? [buildSweepResult(document.spec!, undefined).section]
    : analyzeSpec(document, 'full', { openData: null }).summary!.sections;
  return sections.flatMap(({ charts }) => charts).find((chart) => chart.id === id)!;
}

test.for([
  ['poisson-section-6', 'poisson-section-6', 'risk-difference'],
  ['wiener-figure-1-a', 'wiener-figure-1-a', 'sweep-thresholds'],
  ['wiener-figure-1-b', 'wiener-figure-1-b', 'sweep-thresholds'],
  ['wiener-figure-1-c', 'wiener-figure-1-c', 'sweep-thresholds'],
  ['wiener-figure-2-a', 'wiener-figure-2-a', 'sweep-values'],
  ['wiener-figure-2-b', 'wiener-figure-2-b', 'sweep-values'],
  ['wiener-figure-3-h0', 'wiener-figure-3-densities', 'sweep-times-h0'],
  ['wiener-figure-3-h1', 'wiener-figure-3-densities', 'sweep-times-h1'],
  ['wiener-figure-3-errors', 'wiener-figure-3-errors', 'sweep-errors'],
  ['wiener-deadline', 'wiener-deadline', 'intensity-map'],
])('the docs show what the example gives: %s', async ([image, example, id]) => {
  await expect(renderChartSvg(buildExampleChart(example, id))).toMatchFileSnapshot(`../../docs/images/${image}.svg`);
});

test('figure 3 labels the interval in which the prior decides', () => {
  const { bands, series } = buildExampleChart('wiener-figure-3-errors', 'sweep-errors');
  expect(bands).toMatchObject([{ from: 1, label: 'prior decides' }]);
  expect(series.map(({ y }) => y[0])).toEqual([1, 0, 1]);
});

test('h(1) is what the docs say', () => {
  const [{ x, y }] = buildExampleChart('poisson-section-6', 'risk-difference').series;
  const next = x.findIndex((odds) => odds > 1);
  expect(y[next - 1]! + ((y[next]! - y[next - 1]!) * (1 - x[next - 1])) / (x[next] - x[next - 1])).toBeCloseTo(
    -0.0439357919,
    3,
  );
});

test('a sweep shades only the values that are degenerate', () => {
  const { bands, marks } = buildExampleChart('wiener-figure-2-b', 'sweep-risk');
  expect(bands).toEqual([]);
  expect(marks![0]).toMatchObject({ value: 0, label: 'no optimal control' });
});

test.for(['wiener-figure-2-a', 'wiener-figure-2-b'])(
  'stopping times on several scales are all visible: %s',
  (example) => {
    for (const { y } of buildExampleChart(example, 'sweep-times-h0').series) {
      expect(y.filter((probability) => probability! > 0.05 && probability! < 0.95).length).toBeGreaterThan(15);
    }
  },
);
