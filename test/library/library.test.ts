import { expect, test } from 'vitest';
import { report, simulate, solve, stoppingTime, sweep } from '../../src/library';

const RANDOMIZED_SPEC = { model: 'poisson', rates: { h0: 1, h1: 5 }, costs: { miss: 500, false_alarm: 2 } };

test('an object and its text give the same result, and params can be replaced', () => {
  const text = 'model: poisson\nparams: { cost: 1 }\nrates: { h0: 1, h1: 5 }\ncosts: { miss: cost, false_alarm: 2 }';
  expect(solve(text, { params: { cost: 500 } }).h0).toEqual(solve(RANDOMIZED_SPEC).h0);
  expect(() => solve(text, { params: { cots: 500 } })).toThrow('no param cots');
  expect(solve(text, { params: { cost: NaN } }).diagnostics).toMatchObject([
    { severity: 'error', code: 'not-a-number' },
  ]);
});

test('what_if describes the randomized plan, and its distributions given each decision mix to the overall one', () => {
  const { whatIf, h0, minimax } = solve({
    ...RANDOMIZED_SPEC,
    what_if: { truth: [1], times: [0, 1.2], discount_rates: [0, 2] },
  });
  const [{ h1Probability, meanTime, cdf, laplace, givenDecision }] = whatIf!;
  expect(h1Probability).toBeCloseTo(h0!.errorProbability!, 12);
  expect(meanTime).toBeCloseTo(h0!.meanTime, 12);
  expect(cdf[0]).toBeCloseTo(1 - minimax!.testProbability, 12);
  expect(laplace[0]).toBeCloseTo(1, 12);
  const computeMixture = (field) =>
    h1Probability! * givenDecision.h1![field][1] + (1 - h1Probability!) * givenDecision.h0![field][1];
  expect(computeMixture('cdf')).toBeCloseTo(cdf[1], 12);
  expect(computeMixture('laplace')).toBeCloseTo(laplace[1], 12);
  expect(whatIf![0].density).toBeNull();
  expect(stoppingTime(RANDOMIZED_SPEC, 1).cdf(1.2)).toBe(cdf[1]);
});

test('a rate of 0 can never decide for the higher rate', () => {
  const [{ h1Probability, givenDecision }] = solve({
    ...RANDOMIZED_SPEC,
    prior: 0.01,
    what_if: { truth: [0] },
  }).whatIf!;
  expect([h1Probability, givenDecision.h1]).toEqual([0, null]);
});

test('quantiles that are not exact are listed', () => {
  const wide = { model: 'poisson', rates: { h0: 500, h1: 501 }, targets: { miss: 0.1, false_alarm: 0.05 } };
  expect(solve(wide).approximate).toEqual(['h0.medianTime', 'h0.p95Time', 'h1.medianTime', 'h1.p95Time']);
  expect(solve(RANDOMIZED_SPEC).approximate).toEqual([]);
});

test('the other entry points throw if there is no result', () => {
  const free = { model: 'wiener', control: { cost: '3*u', range: 'u > 0' } };
  expect(() => simulate(free, { runs: 10, seed: 1 })).toThrow('information is free');
  expect(() => stoppingTime(RANDOMIZED_SPEC, -1)).toThrow('negative');
  expect(() => sweep(RANDOMIZED_SPEC)).toThrow('no sweep section');
  expect(() => report('model: poisson')).toThrow('needs its two hypotheses');
});

test.for([
  [{ h0: 'd^2 + 1', h1: '(1 - d)^2 + 3' }, 1.5],
  [{ h0: '-ln(1 - d)', h1: '-ln(d)' }, 0],
])('with free information, the risk is the loss under a known hypothesis: %j', ([loss, risk]) => {
  expect(solve({ model: 'wiener', loss, prior: 0.25, control: { cost: '3*u', range: 'u > 0' } })).toMatchObject({
    regime: 'free',
    risk,
  });
});

test.for([
  RANDOMIZED_SPEC,
  { model: 'wiener', costs: { time: 0.02 } },
  { model: 'wiener', costs: { time: 0.02 }, deadline: 4 },
  { model: 'wiener', costs: { time: 0.02 }, look_every: 1 },
  { model: 'poisson', rates: { h0: 1, h1: 5 }, costs: { time: 0.1 }, deadline: 2 },
])('every distribution rejects invalid arguments, and returns Infinity for an unreachable level: %j', (spec) => {
  const distribution = stoppingTime(spec, 1);
  for (const level of [NaN, -0.1, 1.1, '0.5', undefined])
    expect(() => distribution.quantile(level)).toThrow(
      new RangeError(`The level must be a number from 0 to 1, but is ${level}.`),
    );
  expect(() => distribution.cdf(NaN)).toThrow('must be a number');
  expect(() => distribution.laplace(-1)).toThrow('at least 0');
  expect(() => distribution.cdf(1, 'H1')).toThrow('side');
  expect([distribution.quantile(0), distribution.cdf(-1)]).toEqual([0, 0]);
  expect(distribution.quantile(distribution.cdf(Infinity, 'h1') + 1e-3, 'h1')).toBe(Infinity);
  expect(distribution.quantile(1)).toBeCloseTo(spec.deadline ?? Infinity);
});

test('a Markdown report embeds its charts', () => {
  const images = report(RANDOMIZED_SPEC, { format: 'markdown' }).match(/!\[.*\]\(.{5}/g)!;
  expect(images.filter((image) => !image.endsWith('(data:'))).toEqual([]);
});
