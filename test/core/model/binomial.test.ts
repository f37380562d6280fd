import { expect, test } from 'vitest';
import { binomialPmf, binomialTails } from '../../../src/numerics/binomial';
import { Random } from '../../../src/numerics/random';
import { createPoisson, expectNear, getMetrics, designTest } from '../optimize/support';
import { createBinomial } from '../models';
import { solveSpec } from '../solve-spec';

// From SciPy's binom.cdf and binom.sf.
test.each([
  [3, 10, 0.2, 0.6777995263999999, 0.32220047360000015],
  [60, 100, 0.1, 1.0, 2.1909398776320826e-34],
  [1, 100000, 0.001, 3.538527688343456e-44, 1.0],
  [301000, 1000000, 0.3, 0.9853913607319802, 0.014608639268019837],
  [990, 1000, 0.999, 9.599955185228292e-9, 0.9999999904000448],
])('the tails at %i events in %i trials at %f', (count, size, probability, below, atLeast) => {
  const tails = binomialTails(count, size, probability / (1 - probability));
  expectNear([tails.below, tails.atLeast], [below, atLeast], 1e-10);
});

test.each([
  [1, 0.3],
  [20, 0.1],
  [60, 0.8],
  [5000, 0.4],
])('samples of %i trials at %f have the binomial distribution', (size, probability) => {
  const [random, drawCount, odds] = [new Random(3, size), 40_000, probability / (1 - probability)];
  const frequencies = new Array(size + 1).fill(0);
  for (let draw = 0; draw < drawCount; draw++) frequencies[random.drawBinomial(size, odds)]++;
  let [empiricalCdf, exactCdf] = [0, 0];
  const gaps = frequencies.map((frequency, count) =>
    Math.abs((empiricalCdf += frequency / drawCount) - (exactCdf += binomialPmf(count, size, odds))),
  );
  // The Kolmogorov–Smirnov critical value at the 0.1% level.
  expect(Math.max(...gaps)).toBeLessThan(1.95 / Math.sqrt(drawCount));
});

const GOAL = { miss: 900, falseAlarm: 1400, lookEvery: 5, deadline: 150 };

test('counting successes and counting failures give the same test', () => {
  expectNear(
    getMetrics(designTest(createBinomial(0.95, 0.8), GOAL)),
    getMetrics(designTest(createBinomial(0.05, 0.2), GOAL)),
    1e-11,
  );
});

test('two rates are binomial with the probability that an event is in the new arm', () => {
  expectNear(
    getMetrics(designTest(createBinomial(1, 3, 0.1), GOAL)),
    getMetrics(designTest(createBinomial(0.1, 0.25), GOAL)),
    1e-11,
  );
});

test('many trials with rare events converge to the Poisson model', () => {
  const scale = 1e8;
  const rare = designTest(createBinomial(2 / scale, 4 / scale), {
    ...GOAL,
    time: 1 / scale,
    lookEvery: scale,
    deadline: 12 * scale,
  });
  expectNear(rare.risk, designTest(createPoisson(2, 4), { ...GOAL, lookEvery: 1, deadline: 12 }).risk, 1e-6);
});

test('the fixed-sample test has the minimum size with errors no larger, and the minimum risk over all sizes', () => {
  const solution = solveSpec(
    'model: binomial, proportions: { h0: 0.02, h1: 0.07 }, costs: { miss: 900, false_alarm: 2000 }, prior: 0.5',
  );
  const { h0, h1 } = solution.design!.performance;
  const tests = Array.from({ length: 400 }, (_, size) =>
    Array.from({ length: 30 }, (_, count) => ({
      size,
      falseAlarm: binomialTails(count, size, 2 / 98).atLeast,
      miss: binomialTails(count, size, 7 / 93).below,
    })),
  ).flat();
  const { time, risk } = solution.computeFixedSampleTest()!;
  expect(time).toBe(
    tests.find((item) => item.falseAlarm <= h0.errorProbability! && item.miss <= h1.errorProbability!)!.size,
  );
  expectNear(risk, Math.min(...tests.map((item) => item.size + 1000 * item.falseAlarm + 450 * item.miss)), 1e-12);
});
