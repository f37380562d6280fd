import { describe, expect, it } from 'vitest';
import { UnsolvableProblemError } from '../../../src/core/errors';
import { createWienerPlan } from '../../../src/core/evaluate/wiener/linear-plan';
import { getBinEnd } from '../../../src/core/inference/simulation/histogram';
import { simulateDesign } from '../../../src/core/inference/simulation/simulate';
import { computeDesignCharacteristics, getDesignDistribution } from '../../../src/core/optimize/randomization';
import { getLowerLimit, getUpperLimit } from '../../../src/core/plan/boundary';
import { getSideHypotheses } from '../../../src/core/plan/limit-table';
import { createWiener } from '../models';
import { solveSpec } from '../solve-spec';

const POISSON = 'model: poisson, rates: { h0: 1, h1: 3 }, costs: { miss: 30, false_alarm: 20 }';
const FALLING = 'model: poisson, rates: { h0: 40, h1: 25 }, costs: { miss: 9, false_alarm: 6 }, prior: 0.4';
const WIENER = 'model: wiener, drift: { h0: 3, h1: 1 }, noise: 2, costs: { miss: 30, false_alarm: 20 }';
const RANDOMIZED = 'model: poisson, rates: { h0: 1, h1: 5 }';
const STANDARD_WIENER = createWiener();

const DESIGNS: [string, string, number[]][] = [
  ['counts', POISSON, [0, 1, 1.8, 3, 50]],
  ['counts that fall under H1', FALLING, [25, 40]],
  ['counts with randomization', RANDOMIZED, [1, 5]],
  [
    'counts with targets',
    'model: poisson, mtbf: { h0: 3, h1: 1 }, targets: { false_alarm: 0.1, miss: 0.2 }',
    [1 / 3, 1],
  ],
  ['counts with a deadline', `${POISSON}, deadline: 2.5`, [0, 1, 3]],
  ['falling counts with a deadline', `${FALLING}, deadline: 0.8`, [25, 40]],
  ['counts with a deadline and randomization', `${RANDOMIZED}, deadline: 0.3`, [1, 5]],
  ['counts at looks', `${POISSON}, look_every: 0.3`, [0, 1, 3]],
  [
    'large counts at looks',
    'model: poisson, rates: { h0: 1000, h1: 1030 }, costs: { time: 0.02 }, look_every: 1',
    [1015],
  ],
  ['counts at looks with a deadline', `${FALLING}, look_every: 0.1, deadline: 0.7`, [25, 40]],
  ['a signal', WIENER, [-40, 1, 2, 3]],
  [
    'a controlled signal',
    'model: wiener, control: { levels: [-3] }, loss: squared, costs: { time: 0.1 }, prior: 0.4',
    [0, 1],
  ],
  ['a signal with a deadline', `${WIENER}, deadline: 3`, [1, 2, 6]],
  ['a signal at looks', `${WIENER}, look_every: 0.7`, [1, 2]],
  ['a signal at looks with a deadline', `${WIENER}, look_every: 0.7, deadline: 4.2`, [2, 3]],
];

const designSpec = (fields) => solveSpec(fields).design!;
const toDesign = (plan) => ({ ...designSpec(WIENER), plan });

/** Expects P(H1), the mean time and the CDF at each bin's end to be within 4.5 standard errors of the exact values. */
function expectAgreement(design, theta, runs) {
  const simulation = simulateDesign(design, theta, { runs, seed: 11 });
  const exact = computeDesignCharacteristics(design, theta);
  // The allowance of two runs covers rare events, whose counts are not normal.
  const expectProportion = (fraction, probability) =>
    expect(Math.abs(fraction - probability)).toBeLessThan(
      4.5 * Math.sqrt(Math.abs(probability * (1 - probability)) / runs) + 2 / runs,
    );
  expectProportion(simulation.h1Probability, exact.probability.h1);
  const tolerance = 4.5 * simulation.meanTimeStandardError + 1e-9 * exact.meanTime;
  expect(Math.abs(simulation.meanTime - exact.meanTime)).toBeLessThan(tolerance);

  const histogram = simulation.histogram!;
  const distribution = getDesignDistribution(design, theta);
  let stopped = histogram.immediateCount;
  histogram.counts.forEach((count, bin) =>
    expectProportion((stopped += count) / runs, distribution.cdf(getBinEnd(histogram, bin))),
  );
  expect(stopped + histogram.overflowCount).toBe(runs);
}

describe.each(DESIGNS)('%s', (_, fields, thetas) => {
  it('agrees with the exact values', () => {
    const design = designSpec(fields);
    for (const theta of thetas) expectAgreement(design, theta, 30_000);
  });

  it('has paths that end at the limit of their decision', () => {
    const design = designSpec(fields);
    const plan = design.plan!;
    const paths = simulateDesign(design, thetas.at(-1)!, { runs: 1, seed: 5 }).samplePaths();
    expect(paths).toHaveLength(6);
    for (const { times, observed, decision } of paths) {
      const [time, end] = [times.at(-1)!, observed.at(-1)!];
      const isUpper = decision === getSideHypotheses(plan).upper;
      expect(
        isUpper ? end - getUpperLimit(plan.boundary, time) : getLowerLimit(plan.boundary, time) - end,
      ).toBeGreaterThan(-1e-9);
      expect(times).toEqual(times.toSorted((left, right) => left - right));
    }
  });
});

describe('a signal between lines', () => {
  it.each([
    [1e-12, 3, 1e14],
    [1e-3, 3, 500],
    [0.02, 3, 1],
    [1e-9, 2e-9, 1],
    [300, 200, 0.5],
    [2, 2, -1e9],
  ])('agrees %d and %d from the thresholds at drift %d', (toLower, toUpper, theta) => {
    expectAgreement(toDesign(createWienerPlan(STANDARD_WIENER, toLower, toUpper)), theta, 50_000);
  });

  it('has the same distribution when bridged between knots so far apart that it can cross both limits', () => {
    const plan = createWienerPlan(STANDARD_WIENER, 0.6, 1);
    const times = [0, 0.7, 2, 100];
    const [lower, upper] = [getLowerLimit, getUpperLimit].map((limit) =>
      times.map((time) => limit(plan.boundary, time)),
    );
    const bridged = { ...plan, boundary: { kind: 'curves', deadline: 100, times, lower, upper } };
    for (const theta of [0.5, 2]) expectAgreement(toDesign(bridged), theta, 50_000);
  });
});

describe('a design that observes nothing', () => {
  it('applies its randomization', () => {
    const design = designSpec('model: poisson, rates: { h0: 1, h1: 1.1 }, costs: { miss: 3 }');
    const simulation = simulateDesign(design, 1, { runs: 10_000, seed: 1 });
    expect(Math.abs(simulation.h1Probability - 0.75)).toBeLessThan(4.5 * simulation.h1ProbabilityStandardError);
    expect(simulation.h1ProbabilityStandardError).toBeCloseTo(Math.sqrt(0.1875 / 10_000), 3);
    expect(simulation).toMatchObject({ meanTime: 0, meanTimeStandardError: 0, histogram: null });
  });

  it('follows the prior', () => {
    expect(simulateDesign(designSpec(`${WIENER}, prior: 0.999`), 3, { runs: 9, seed: 1 }).h1Probability).toBe(1);
  });
});

describe('a simulation request', () => {
  it('is reproducible with the same seed, and differs with another', () => {
    const [first, repeated, other] = [7, 7, 8].map((seed) =>
      simulateDesign(designSpec(WIENER), 1, { runs: 100, seed }),
    );
    expect([repeated.meanTime, repeated.samplePaths()]).toEqual([first.meanTime, first.samplePaths()]);
    expect(other.meanTime).not.toBe(first.meanTime);
  });

  it('gives a standard error that matches the spread between seeds', () => {
    const design = designSpec(POISSON);
    const { meanTime } = computeDesignCharacteristics(design, 1);
    const simulations = Array.from({ length: 400 }, (_, seed) => simulateDesign(design, 1, { runs: 500, seed }));
    const squares = simulations.map((item) => ((item.meanTime - meanTime) / item.meanTimeStandardError) ** 2);
    expect(Math.abs(squares.reduce((sum, square) => sum + square) / 400 - 1)).toBeLessThan(4.5 * Math.sqrt(2 / 400));
  });

  const CLOSE_RATES = 'model: poisson, rates: { h0: 1, h1: 1.003 }, targets: { false_alarm: 0.01, miss: 0.01 }';

  it('reports progress within one long run, and subsamples its path', () => {
    const fractions: number[] = [];
    const simulation = simulateDesign(designSpec(CLOSE_RATES), 1, {
      runs: 1,
      seed: 1,
      onProgress: (fraction) => fractions.push(fraction),
    });
    expect(fractions.length).toBeGreaterThan(4);
    expect(fractions.at(-1)).toBe(1);
    for (const { times } of simulation.samplePaths()) expect(times.length).toBeLessThan(502);
  });

  it.each([
    [1, { runs: 0, seed: 1 }, /number of runs/],
    [1, { runs: 2.5, seed: 1 }, /number of runs/],
    [1, { runs: 1e9 + 1, seed: 1 }, /number of runs/],
    [1, { runs: 1, seed: 0.5 }, /seed/],
    [NaN, { runs: 1, seed: 1 }, /must be a number/],
    [1, { runs: 1e6, seed: 1 }, /at most \d+ runs/],
  ])('is rejected for theta = %d and %j', (theta, options, message) => {
    const runSimulation = () => simulateDesign(designSpec(CLOSE_RATES), theta, options);
    expect(runSimulation).toThrow(UnsolvableProblemError);
    expect(runSimulation).toThrow(message);
  });
});
