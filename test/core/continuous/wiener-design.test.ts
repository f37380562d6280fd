import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { logistic, logit } from '../../../src/numerics/special';
import { solveSpec } from '../solve-spec';

function designWiener(loss: string, time: number, miss = 1, falseAlarm = 1, prior: number | string = 'minimax') {
  const costs = `{ time: ${time}, miss: ${miss}, false_alarm: ${falseAlarm} }`;
  return solveSpec(`model: wiener, loss: ${loss}, costs: ${costs}, prior: ${prior}`).design!;
}

const formatLoss = (h0: string, h1: string, extraFields = '') => `{ h0: "${h0}", h1: "${h1}"${extraFields} }`;
const ABSTAIN = ['if(d == 0.5, 0.15, d)', 'if(d == 0.5, 0.15, 1 - d)'] as const;
const NAMED_LOSSES = ['zero-one', 'squared', 'cross-entropy'];
const LOSSES = [
  ...NAMED_LOSSES,
  formatLoss(...ABSTAIN, ', decisions: [0, 0.5, 1]'),
  formatLoss('if(d == 0.5, 0.15, d^2)', 'if(d == 0.5, 0.15, (1 - d)^2)'),
  formatLoss('d^2', '1 - d'),
  formatLoss('d^2 + 0.01*sin(40*d)^2', '(1 - d)^2'),
  formatLoss('floor(10*d)^2/100', '(1 - d)^2'),
  formatLoss('d/(1 - d)', '(1 - d)/d'),
];

/** Generates 10^x for x from `minExponent` to `maxExponent`, in steps of 0.01. */
const logUniform = (minExponent: number, maxExponent: number) =>
  fc.integer({ min: 100 * minExponent, max: 100 * maxExponent }).map((exponent) => 10 ** (exponent / 100));

describe('the value function', () => {
  const designs = fc.tuple(fc.constantFrom(...LOSSES), logUniform(-3, 0), logUniform(-1, 1));

  it('is concave, at most g, and maximal at the least favorable prior', async () => {
    const property = fc.property(designs, ([loss, time, miss]) => {
      const design = designWiener(loss, time, miss);
      const logOdds = Array.from({ length: 99 }, (_, index) => logit((index + 1) / 100));
      const values = logOdds.map(design.getValue);
      values.forEach((value, index) => {
        expect(value).toBeLessThanOrEqual(Math.min(design.getStoppingCost(logOdds[index]), design.risk) + 1e-12);
        if (index > 1) expect(value + values[index - 2]).toBeLessThanOrEqual(2 * values[index - 1] + 1e-12);
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('is KΨ plus the convex envelope of g − KΨ, taken on a grid', async () => {
    const property = fc.property(designs, ([loss, time, miss]) => {
      const design = designWiener(loss, time, miss);
      const computeKPsi = (y: number) => 2 * time * (logistic(-y) - logistic(y)) * y;
      const grid = Array.from({ length: 1201 }, (_, index) => index / 50 - 12);
      const points = grid.map((y) => ({ y, p: logistic(y), height: design.getStoppingCost(y) - computeKPsi(y) }));
      for (const { y, p, height } of points.filter((_, index) => index % 100 === 0 && Math.abs(index - 600) <= 200)) {
        const [left, right] = [points.filter((point) => point.y < y), points.filter((point) => point.y > y)];
        let envelope = height;
        for (const from of left) {
          for (const to of right) {
            envelope = Math.min(envelope, (from.height * (to.p - p) + to.height * (p - from.p)) / (to.p - from.p));
          }
        }
        const shortfall = envelope + computeKPsi(y) - design.getValue(y);
        expect(shortfall).toBeGreaterThan(-1e-11);
        expect(shortfall).toBeLessThan(2e-4 * design.risk);
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });
});

it('scaling all costs scales only the risk', async () => {
  const property = fc.property(
    fc.constantFrom(...LOSSES),
    logUniform(-3, -1),
    logUniform(-9, 9),
    (loss, time, scale) => {
      const [unscaled, scaled] = [1, scale].map((factor) => {
        const costs = `{ time: ${factor * time}, miss: ${2 * factor}, false_alarm: ${factor} }`;
        const control = `{ cost: "${factor * time}*(exp(u) - 1)", range: u > 0 }`;
        return solveSpec(`model: wiener, loss: ${loss}, costs: ${costs}, control: ${control}, prior: 0.4`);
      });
      expect(scaled.design!.risk / scale).toBeCloseTo(unscaled.design!.risk, 11);
      expect(scaled.control!.minimizer).toBeCloseTo(unscaled.control!.minimizer, 11);
      expect(scaled.design!.regions.map(({ upper }) => upper)).toEqual(
        unscaled.design!.regions.map(({ upper }) => expect.closeTo(upper, 8)),
      );
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

it('costs from 1e-9 to 1e9 give equal risks under minimax, and swap with the hypotheses', async () => {
  const anyCost = logUniform(-9, 9);
  const property = fc.property(
    fc.constantFrom(...NAMED_LOSSES),
    anyCost,
    anyCost,
    anyCost,
    (loss, time, miss, falseAlarm) => {
      const [design, swapped] = [
        designWiener(loss, time, miss, falseAlarm),
        designWiener(loss, time, falseAlarm, miss),
      ];
      expect(design.performance.h0.risk / design.performance.h1.risk).toBeCloseTo(1, 10);
      expect(swapped.risk / design.risk).toBeCloseTo(1, 10);
      expect(swapped.regions.map(({ upper }) => -upper)).toEqual(
        design.regions.map(({ lower }) => expect.closeTo(lower, 9)),
      );
      if (design.plan) expect(swapped.performance.h0.meanTime / design.performance.h1.meanTime).toBeCloseTo(1, 8);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 600 });
});

describe('a custom loss', () => {
  it.each([
    ['squared', formatLoss('d^2', '(1 - d)^2'), [1e-12, 0.01, 0.06, 0.0624999, 0.0625, 1]],
    ['cross-entropy', formatLoss('-ln(1 - d)', '-ln(d)'), [1e-6, 0.01, 0.1249, 0.13]],
    ['zero-one', formatLoss('sqrt(d)', 'sqrt(1 - d)'), [1e-9, 0.05, 1e8]],
    ['zero-one', formatLoss('d > 0.5', 'd <= 0.5'), [0.05, 1e8]],
    ['absolute', formatLoss('d', '1 - d'), [0.05, 1e8]],
    [formatLoss(...ABSTAIN, ', decisions: [0, 0.5, 1]'), formatLoss(...ABSTAIN), [0.005, 0.05, 1e6]],
  ])('%s equals %s', (referenceLoss, loss, timeCosts) => {
    for (const time of timeCosts) {
      for (const [miss, falseAlarm] of [
        [1, 1],
        [3, 1],
        [0.01, 100],
      ]) {
        const [expected, actual] = [referenceLoss, loss].map((spec) => designWiener(spec, time, miss, falseAlarm));
        expect(actual.risk / expected.risk).toBeCloseTo(1, 8);
        const toMatchers = (region) => Object.values(region).map((value) => expect.closeTo(value, 7));
        expect(actual.regions.map(Object.values)).toEqual(expected.regions.map(toMatchers));
      }
    }
  });

  it('finds a decision in a narrow local minimum', () => {
    const well = 'exp(-1e10*(d - 0.41234)^2)';
    const { regions } = designWiener(formatLoss(`d^2 - 0.1*${well}`, `(1 - d)^2 - 0.2*${well}`), 0.05);
    expect([regions[0].upperDecision, regions[1].lowerDecision]).toEqual(Array(2).fill(expect.closeTo(0.41234, 8)));
  });

  it('distinguishes two nearly touching intervals from one', () => {
    const loss = formatLoss('d^2 + 0.02*tanh(200*(d - 0.6)) + 0.02', '(1 - d)^2');
    expect([0.079, 0.08].map((time) => designWiener(loss, time, 2.7).regions.length)).toEqual([1, 2]);
  });

  it('chooses even odds where V has a plateau, and an endpoint where V is increasing', () => {
    expect(designWiener(formatLoss(...ABSTAIN), 0.05)).toMatchObject({ priorLogOdds: 0, risk: 0.15, decision: 0.5 });
    const single = designWiener(formatLoss('d', '1 - d', ', decisions: [0.3]'), 0.05);
    expect(single).toMatchObject({ priorLogOdds: Infinity, risk: 0.7, regions: [] });
  });

  it.each([
    [formatLoss('d - 0.1', '1 - d'), 0.1, 'negative'],
    [formatLoss('d^2 - 0.1*exp(-1e10*(d - 0.21234)^2)', '1 - d'), 0.1, 'negative at d = 0.21234'],
    [formatLoss('sqrt(d - 0.5)', '1 - d'), 0.1, 'undefined'],
    [formatLoss('1/0', '1 - d'), 0.1, 'finite'],
    [formatLoss('-ln(1 - d)', '-ln(d)', ', decisions: [0, 1]'), 0.1, 'finite'],
    [formatLoss('-ln(1 - d)', '-ln(d)'), 1e-15, 'too close to 0 or 1'],
    [formatLoss('floor(1e6*d)', '1 - d'), 0.1, 'too many jumps'],
  ])('%s is rejected', (loss, time, message) => expect(() => designWiener(loss, time)).toThrow(message));
});

it('the interval of the squared loss grows as the square root of the distance from the critical M', () => {
  // Close to M = 1/16 the gain is (1 + δ)(1 − y²/2), and its mean over the interval is 1.
  const { region } = designWiener('squared', 1 / 16 / (1 + 1e-8));
  expect(region!.upper / Math.sqrt(6e-8)).toBeCloseTo(1, 6);
});

it('computes accurate errors for a very narrow interval with unequal costs', () => {
  const { performance } = designWiener('zero-one', 1e12, 1, 3);
  expect([performance.h0.errorProbability, performance.h1.errorProbability]).toEqual(
    [0.25, 0.75].map((p) => expect.closeTo(p, 11)),
  );
});

it('decides immediately, with errors of 0 and 1, from a prior outside the interval', () => {
  expect(designWiener('zero-one', 1, 1, 1, 0.9)).toMatchObject({
    plan: null,
    decision: 1,
    performance: { h0: { errorProbability: 1, risk: 1 }, h1: { errorProbability: 0, risk: 0 } },
  });
});

it('derives from the targets the costs under which their test is optimal', () => {
  const { costs, region, performance } = solveSpec(
    'model: wiener, targets: { false_alarm: 1e-7, miss: 0.2 }, prior: 0.3',
  ).design!;
  const optimal = designWiener('zero-one', 1, costs.miss, costs.falseAlarm, 0.3);
  expect([optimal.region!.lower, optimal.region!.upper]).toEqual(
    [region!.lower, region!.upper].map((y) => expect.closeTo(y, 12)),
  );
  expect(performance.h0.errorProbability! / 1e-7).toBeCloseTo(1, 13);
});

it('finds the narrow continuation region that only a jump in a custom loss creates', () => {
  const loss = formatLoss('d^2 + 1e-5*(d > 0.5)', '(1 - d)^2 + 1e-5*(d <= 0.5)');
  const { design } = solveSpec(`model: wiener, costs: { miss: 0.2, false_alarm: 0.2 }, prior: 0.5, loss: ${loss}`);
  // Without the jump, M = 1 is far too high for any region. With it, g has a kink at even odds.
  expect(design.regions).toHaveLength(1);
  expect(design.region.lower).toBeLessThan(0);
  expect(design.region.upper / design.region.lower).toBeCloseTo(-1, 6);
  expect(design.risk).toBeLessThan(design.getStoppingCost(0));
});
