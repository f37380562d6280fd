import { expect, it } from 'vitest';
import { buildPriceSection } from '../../../src/present/control/index';
import { solveSpec } from '../../core/solve-spec';

function buildSection(cost: string, allowed = 'range: u > 0') {
  return buildPriceSection(solveSpec(`model: wiener, prior: 0.5, control: { cost: "${cost}", ${allowed} }`))!;
}

it('is omitted without a control', () => {
  expect(buildPriceSection(solveSpec('model: wiener'))).toBeNull();
});

it.each([
  ['0.5*u^2 + 1.34*u', 'range: u != 0', ['eta']],
  ['u^2', 'range: u < 0', ['eta', 'excess-risk']],
  ['3*u', 'range: u > 0', ['eta', 'excess-risk']],
  ['u^2/4 + u', 'range: u != 0', ['eta', 'running-cost']],
  ['u^3 - 2', 'range: 0 <= u <= 2', ['eta', 'running-cost']],
  ['if(u == 0, -5, u^3)', 'range: u >= 0', ['eta', 'running-cost']],
  ['exp(u^2)', 'range: 0.001 <= u <= 1e6', ['eta']],
  ['u^3', 'levels: [1, 2, 400]', ['eta']],
  ['u^2*(3 - 2*exp(-1e10*(u - 3.217)^2)) + 0.1*u^3', 'range: u > 0', ['eta', 'eta-well']],
])('draws %s with %s in finite numbers', (cost, allowed, ids) => {
  const { charts, paragraphs } = buildSection(cost, allowed);
  expect(charts.map(({ id }) => id)).toEqual(ids);
  expect(paragraphs.join()).not.toMatch(/NaN|undefined|Infinity/);
  for (const { series, x, y, marks = [] } of charts) {
    const numbers = [...series.flatMap((line) => [...line.x, ...line.y]), x.min, x.max, y.min, y.max];
    expect([...numbers, ...marks.map(({ value }) => value)].every((value) => Number.isFinite(value ?? 0))).toBe(true);
    expect(series[0].x.length).toBeGreaterThan(1);
  }
});

it('draws no line across a jump or a gap', () => {
  const [{ series, bands }] = buildSection('if(u <= 3, 1, u^2)', 'range: [0 < u <= 1, 2 <= u <= 5]').charts;
  expect(bands!.map(({ to }) => to)).toEqual([1, 5].map((end) => expect.closeTo(end, 6)));
  expect(series[1].x[0]).toBeCloseTo(2, 6);
  expect(series[1].x.filter((_, index) => series[1].y[index] === null)).toEqual([expect.closeTo(3, 3)]);
  expect(series[2]).toMatchObject({ label: 'Cheapest u', x: [3], y: [2 / 9] });
});

it('shows the excess risk falling like 1/u² for a quadratic cost', () => {
  const [{ x, y }] = buildSection('u^2').charts[1].series;
  expect(x.map((u, index) => (y[index]! * u * u) / y[0]!)).toEqual(x.map(() => expect.closeTo(1, 6)));
});
