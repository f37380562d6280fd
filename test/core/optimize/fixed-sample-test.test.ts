import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createPoissonRiskCurve } from '../../../src/core/continuous/poisson/fixed-sample-risk';
import { minimizeRiskOverLengths, minimizeRiskOverLooks } from '../../../src/core/optimize/fixed-sample-risk';
import { computeFixedSampleSize } from '../../../src/core/optimize/fixed-sample-size';
import { computeExpectedLoss } from '../../../src/core/optimize/fixed-sample-test';
import { createLooks } from '../../../src/core/plan/schedule';
import { normalCdf, normalDensity } from '../../../src/numerics/normal';
import { poissonTails } from '../../../src/numerics/poisson-tail';
import { findRootBrent } from '../../../src/numerics/roots';
import { logistic } from '../../../src/numerics/special';
import { createPoisson, createSchedule } from '../models';
import { solveSpec } from '../solve-spec';

const PROPERTY_OPTIONS = { seed: 4, numRuns: 120 };
const logUniform = (from, to) => fc.integer({ min: 100 * from, max: 100 * to }).map((power) => 10 ** (power / 100));
const createTargets = (falseAlarm, miss) => ({ falseAlarm, miss });

/** Returns the minimum of `f` at the multiples of `step` up to `end`. */
function minimizeOnGrid(f, step, end) {
  let min = Infinity;
  for (let index = 1; index * step <= end * (1 + 1e-12); index++) min = Math.min(min, f(index * step));
  return min;
}

/** Returns the Bayes loss of a Poisson count after `length`, by direct summation. */
function sumBayesLoss({ h0, h1 }, weights, length) {
  let [h0Mass, h1Mass, sum] = [Math.exp(-h0 * length), Math.exp(-h1 * length), 0];
  for (let count = 1; count < 40 + 2 * Math.max(h0, h1) * length; count++) {
    sum += Math.min(weights.h0 * h0Mass, weights.h1 * h1Mass);
    h0Mass *= (h0 * length) / count;
    h1Mass *= (h1 * length) / count;
  }
  return sum;
}

describe('the fixed sample size with the same errors', () => {
  it('matches the textbook formula for the Wiener model', () => {
    const solution = solveSpec(
      'model: wiener, drift: { h0: 1, h1: -2 }, noise: 6, targets: { false_alarm: 0.05, miss: 0.1 }',
    );
    expect(solution.computeFixedSampleTest()!.time).toBeCloseTo(4 * (1.6448536269514722 + 1.2815515655446004) ** 2, 10);
  });

  it('is that of the first critical count that meets both, whichever rate is the higher', async () => {
    const property = fc.property(
      logUniform(0.1, 2),
      logUniform(-6, -0.31),
      logUniform(-6, -0.31),
      (ratio, falseAlarm, miss) => {
        const findLength = (count) =>
          findRootBrent((length) => poissonTails(count, ratio * length).below - miss, 0, 1e4);
        let count = 1;
        while (poissonTails(count, findLength(count)).atLeast > falseAlarm) count++;
        expect(
          computeFixedSampleSize(createPoisson(1, ratio), createTargets(falseAlarm, miss)) / findLength(count),
        ).toBeCloseTo(1, 11);
        const falling = solveSpec(
          `model: poisson, rates: { h0: ${ratio}, h1: 1 }, targets: { false_alarm: ${miss}, miss: ${falseAlarm} }`,
        );
        expect(falling.computeFixedSampleTest()!.time! / findLength(count)).toBeCloseTo(1, 8);
      },
    );
    await fc.assert(property, { ...PROPERTY_OPTIONS, numRuns: 40 });
  });

  it('recovers the length of a fixed-sample test from its errors', () => {
    for (let count = 1; count < 40; count++) {
      const errors = createTargets(poissonTails(count, 0.7 * count).atLeast, poissonTails(count, 1.4 * count).below);
      expect(computeFixedSampleSize(createPoisson(1, 2), errors)).toBeCloseTo(0.7 * count, 10);
    }
  });

  it.each([1e-6, 1e-9])('tends to the normal approximation for rates %d apart', (gap) => {
    const normal = (1.6448536269514722 / (Math.sqrt(1 + gap) - 1)) ** 2;
    expect(computeFixedSampleSize(createPoisson(1, 1 + gap), createTargets(0.05, 0.05)) / normal).toBeCloseTo(1, 5);
  });

  it('accounts for randomization', () => {
    const solution = solveSpec('model: poisson, rates: { h0: 1, h1: 5 }');
    const { randomization, performance } = solution.design!;
    expect(randomization).not.toBeNull();
    // One event decides H1, so the length is the one at which P(no event) equals the miss probability.
    expect(solution.computeFixedSampleTest()!.time).toBeCloseTo(-Math.log(performance.h1.errorProbability!) / 5, 12);
  });
});

describe('the minimum fixed-sample risk for the Poisson model', () => {
  const cases = fc.record({
    rates: fc
      .tuple(logUniform(0.15, 2), fc.boolean())
      .map(([ratio, isRising]) => (isRising ? { h0: 1 / ratio, h1: 1 } : { h0: 1, h1: 1 / ratio })),
    weights: fc.record({ h0: logUniform(0, 3.5), h1: logUniform(0, 3.5) }),
    deadline: logUniform(-0.5, 2.5),
    looks: fc.integer({ min: 1, max: 300 }),
  });

  it('is the smallest of its local minima', async () => {
    const property = fc.property(cases, ({ rates, weights, deadline }) => {
      const immediateRisk = Math.min(weights.h0, weights.h1);
      const risk = minimizeRiskOverLengths(
        createPoissonRiskCurve(createPoisson(rates.h0, rates.h1), weights, 1),
        immediateRisk,
        deadline,
      );
      const end = Math.min(deadline, risk);
      const onGrid = Math.min(
        immediateRisk,
        minimizeOnGrid((length) => length + sumBayesLoss(rates, weights, length), end / 2000, end),
      );
      expect(risk).toBeLessThan(onGrid * (1 + 1e-12));
      expect(risk).toBeGreaterThan(onGrid * (1 - 1e-5));
    });
    await fc.assert(property, PROPERTY_OPTIONS);
  });

  it('is the minimum over the looks', async () => {
    const property = fc.property(cases, ({ rates, weights, deadline, looks }) => {
      const immediateRisk = Math.min(weights.h0, weights.h1);
      const schedule = createSchedule({ deadline, lookEvery: deadline / looks });
      const getLoss = (length) => computeExpectedLoss(createPoisson(rates.h0, rates.h1), weights, length);
      const risk = minimizeRiskOverLooks(1, getLoss, immediateRisk, createLooks(schedule));
      const atLooks = minimizeOnGrid(
        (length) => length + sumBayesLoss(rates, weights, length),
        deadline / looks,
        deadline,
      );
      expect(risk / Math.min(immediateRisk, atLooks)).toBeCloseTo(1, 11);
    });
    await fc.assert(property, PROPERTY_OPTIONS);
  });

  it('tends to that of the Wiener model for huge counts', () => {
    const risk = minimizeRiskOverLengths(
      createPoissonRiskCurve(createPoisson(1e12, 1e12 + 1e6), { h0: 20, h1: 20 }, 1),
      20,
      Infinity,
    );
    expect(risk / minimizeOnGrid((length) => length + 40 * normalCdf(-Math.sqrt(length) / 2), 1e-3, 20)).toBeCloseTo(
      1,
      5,
    );
  });
});

describe('the minimum fixed-sample risk for the Wiener model', () => {
  it.each([
    'costs: { time: 0.02, miss: 3 }, prior: 0.3',
    'costs: { time: 0.004 }, loss: squared',
    'costs: { time: 0.02, false_alarm: 2 }, loss: cross-entropy, prior: 0.6',
    'costs: { time: 0.01 }, loss: { h0: d^2, h1: (1-d)^2, decisions: [0, 0.5, 1] }, prior: 0.27',
    'costs: { time: 0.01 }, control: { cost: u^2 / 50, levels: [1, 2] }, prior: 0.5',
  ])('agrees with a search on a grid for %s', (fields) => {
    const solution = solveSpec(`model: wiener, ${fields}`);
    const { priorLogOdds, getStoppingCost, risk: sequential } = solution.design!;
    const getLoss = getStoppingCost.bind(solution.design);
    const computeRisk = (information) => {
      const sd = Math.sqrt(information);
      let risk = solution.control!.M * information;
      for (let zScore = -7; zScore < 7; zScore += 0.01) {
        const getWeightedLoss = (sign) =>
          logistic(sign * priorLogOdds) * getLoss(priorLogOdds + (sign * information) / 2 + sd * zScore);
        risk += 0.01 * normalDensity(zScore) * (getWeightedLoss(1) + getWeightedLoss(-1));
      }
      return risk;
    };
    const risk = solution.computeFixedSampleTest()!.risk!;
    const end = risk / solution.control!.M;
    expect(risk / minimizeOnGrid(computeRisk, end / 250, end)).toBeCloseTo(1, 4);
    expect(risk).toBeGreaterThan(sequential);
  });

  it.each([1e-9, 0.01, 1e3])('is the same by quadrature as in closed form at a cost of %d', (cost) => {
    const computeRisk = (loss) =>
      solveSpec(
        `model: wiener, costs: { time: ${cost}, miss: 3 }, prior: 0.25, loss: ${loss}`,
      ).computeFixedSampleTest()!.risk!;
    expect(computeRisk('{ h0: d, h1: 1 - d, decisions: [0, 1] }') / computeRisk('zero-one')).toBeCloseTo(1, 8);
  });

  it('respects the deadline and the looks', () => {
    const computeRisk = (schedule) =>
      solveSpec(`model: wiener, costs: { time: 0.01 }, ${schedule}`).computeFixedSampleTest()!.risk;
    const computeExactRisk = (length) => 0.01 * length + normalCdf(-Math.sqrt(length) / 2);
    expect(computeRisk('deadline: 2')).toBeCloseTo(computeExactRisk(2), 9);
    expect(computeRisk('look_every: 5')).toBeCloseTo(minimizeOnGrid(computeExactRisk, 5, 50), 9);
  });
});

it('is null if nothing is observed', () => {
  expect(solveSpec('model: wiener, prior: 0.999').computeFixedSampleTest()).toBeNull();
  expect(solveSpec('model: wiener, control: { cost: -2, levels: [1] }').computeFixedSampleTest()).toBeNull();
});
