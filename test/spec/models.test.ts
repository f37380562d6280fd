import { expect, test } from 'vitest';
import { appliesToModel, specializeKey, ROOT_KEY } from '../../src/spec/keys';
import { BINOMIAL, POISSON, readValidSpec, TARGETS, TWO_RATES } from './support';

test('discrete models look after every trial or event by default', () => {
  expect(readValidSpec(`${BINOMIAL}deadline: 0.07*1000`).problem).toMatchObject({
    model: 'binomial',
    proportions: { h0: 0.01, h1: 0.05 },
    schedule: { kind: 'periodic', every: 1, deadline: 70 },
  });
  expect(readValidSpec(`${TWO_RATES}look_every: 10\nbaseline_rate: 3`)).toMatchObject({
    baselineRate: 3,
    problem: { ratio: { h0: 1, h1: 2 }, share: 0.5, schedule: { kind: 'periodic', every: 10, deadline: null } },
  });
});

test('the last of listed looks is the deadline', () => {
  expect(readValidSpec(`${POISSON}looks: [0.5, 2, 9]\nstop_early: H1`).problem).toMatchObject({
    schedule: { kind: 'listed', times: [0.5, 2, 9], deadline: 9 },
    stopEarly: 'h1',
  });
});

test.for([
  [POISSON, 'Worst', 'worst'],
  [POISSON, 'h1', [5]],
  [POISSON, '[h0, 2.5, H1]', [1, 2.5, 5]],
  [`${POISSON}params: { h1: 3 }\n`, 'h1', [3]],
  [BINOMIAL, '3%', [0.03]],
  ['model: poisson\nmtbf: { h0: 4000, h1: 1000 }\n', '[2000, h1]', [1 / 2000, 1 / 1000]],
])('fastest_at resolves to parameter values: %j', ([model, input, thetas]) => {
  expect(readValidSpec(`${model}${TARGETS}deadline: 100\nfastest_at: ${input}`).problem.fastestAt).toEqual(thetas);
});

test.for(['binomial', 'two-rates'])('the key descriptions of a %s spec do not call its sample size a time', (model) => {
  const listModelKeys = (parent) =>
    parent.children
      .filter((key) => appliesToModel(key, model) && key.name !== 'data')
      .flatMap((key) => [key, ...listModelKeys(key)]);
  const keysMentioningTime = listModelKeys(ROOT_KEY).filter((key) =>
    /\btimes?\b/i.test(specializeKey(key, model).description),
  );
  expect(keysMentioningTime.map(({ path }) => path)).toEqual([]);
});
