import { expect, it } from 'vitest';
import { simulateDesign } from '../../../src/core/index';
import { buildSimulationSection } from '../../../src/present/sections/simulation';
import { createTerminology } from '../../../src/present/terminology';
import { simulateSpec } from '../../../src/service/simulate';
import { solveSpecText } from '../support';

const RUN_COUNT = 40_000;
const RANDOMIZED_SPEC = 'model: poisson, rates: { h0: 1, h1: 5 }';
const WIENER_SPEC = 'model: wiener, targets: { false_alarm: 0.05, miss: 0.05 }';

function buildSection(fields, thetas) {
  const { spec, solution } = solveSpecText(`{ ${fields}, time_unit: days }`);
  const design = solution.design!;
  return buildSimulationSection(
    design,
    thetas.map((theta) => simulateDesign(design, theta, { runs: RUN_COUNT, seed: 3 })),
    createTerminology(spec),
  );
}

it('lists each simulated value next to the exact one', () => {
  const { rows } = buildSection(WIENER_SPEC, [0, 0.5]).tables[0];
  expect(rows.map(([theta, figure, , , exact]) => [theta, figure, exact])).toEqual([
    ['H0 (drift 0 per day)', 'Chance of deciding H1', '5%'],
    ['H0 (drift 0 per day)', 'Mean time (days)', '5.3'],
    ['drift 0.5 per day', 'Chance of deciding H1', '50%'],
    ['drift 0.5 per day', 'Mean time (days)', '8.6697'],
  ]);
  expect(rows[2][3]).toBe('0.25%');
});

it.each([
  RANDOMIZED_SPEC,
  'model: wiener, targets: { false_alarm: 0.001, miss: 0.95 }',
  `${RANDOMIZED_SPEC}, costs: { time: 0.05 }, look_every: 0.1, deadline: 0.9`,
])("plots each bin's exact probability where a density does not apply, for %s", (fields) => {
  const [simulated, exact] = buildSection(fields, [1]).charts[0].series;
  expect(exact.x).toEqual(simulated.x);
  exact.y.forEach((probability, bin) => {
    expect(Math.abs(simulated.y[bin]! - probability!)).toBeLessThan(4.5 * Math.sqrt(probability! / RUN_COUNT) + 1e-9);
  });
});

it('draws the density on the scale of the bars', () => {
  const [simulated, exact] = buildSection(WIENER_SPEC, [1]).charts[0].series;
  expect(Math.max(...(exact.y as number[])) / Math.max(...(simulated.y as number[]))).toBeCloseTo(1, 1);
});

it('reports the fraction of runs ended by randomization', () => {
  expect(buildSection(RANDOMIZED_SPEC, [1]).charts[0].caption).toMatch(/[\d.]+% of the runs ended at once by the coin/);
});

it('draws paths within the span of the limits', () => {
  const { series } = buildSection(WIENER_SPEC, [1]).charts[1];
  const paths = series.filter(({ label }) => label === 'Runs');
  expect(paths).toHaveLength(6);
  expect(Math.max(...paths.flatMap(({ x }) => x))).toBeLessThan(series[0].x.at(-1)!);
});

it('has no charts where nothing is observed', () => {
  expect(buildSection('model: wiener, prior: 0.999', [0]).charts).toEqual([]);
});

it('reads and labels a parameter value as an MTBF if the spec states MTBFs', () => {
  const solved = solveSpecText(
    'model: poisson\nmtbf: { h0: 3000, h1: 1000 }\ntime_unit: hours\ntargets: { false_alarm: 0.1, miss: 0.1 }',
  );
  const simulated = simulateSpec(solved, { runs: 100, seed: 1, truth: 1500, isInSpecUnits: true });
  expect(simulated.results[0].truth).toBe(1 / 1500);
  expect(simulated.buildTable().rows[0][0]).toBe('MTBF 1,500 hours');
  expect(simulateSpec(solved, { runs: 100, seed: 1, truth: 0, isInSpecUnits: true })).toBe(
    'A true MTBF must be above 0.',
  );
});
