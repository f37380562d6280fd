import { expect, test } from 'vitest';
import { ConvergenceError } from '../../src/core';
import { toUnsolvableError } from '../../src/service/diagnostics/unsolvable';
import { solve } from '../../src/library';
import { analyzeSpec } from '../../src/service/analyze';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';

const getDiagnostics = (text) => analyzeSpec(readSpec(text), 'brief', { openData: null }).diagnostics;
const applyFix = (text, { edits }) => applyEdits(text, edits);
const buildPoissonSpec = (rest) => `model: poisson\n${rest}\n`;
const buildControlSpec = (cost, range, rest = '') =>
  `model: wiener\ncontrol:\n  cost: ${cost}\n  range: ${range}\n${rest}`;

test.for([
  [
    'testing-never-pays',
    buildPoissonSpec('rates: { h0: 1, h1: 1.5 }\ncosts: { miss: 2, false_alarm: 2 }'),
    'rates:',
    'h1 is above 2,',
    1,
  ],
  ['testing-never-pays', buildPoissonSpec('mtbf: { h0: 0.5, h1: 0.6 }'), 'mtbf:', 'h0 is below 0.272', 1],
  ['testing-never-pays', 'model: wiener\nloss: squared\ncosts:\n  time: 0.1', 'time:', 'down to 0.0624', 1],
  ['testing-never-pays', buildControlSpec('u^2', '0 < u <= 1', 'loss: squared'), 'cost:', 'noise is down to', 0],
  [
    'testing-never-pays',
    buildPoissonSpec('rates: { h0: 1, h1: 5 }\nlook_every: 1'),
    'look_every:',
    'cost of a unit of time is down to',
    1,
  ],
  [
    'prior-decides',
    buildPoissonSpec('rates: { h0: 1, h1: 5 }\ncosts: { miss: 2, false_alarm: 2 }\nprior: 0.1'),
    'prior:',
    'between 0.2253 and 0.705',
    1,
  ],
  [
    'truth-is-a-rate',
    buildPoissonSpec('mtbf: { h0: 2, h1: 1 }\ncosts: { time: 0.01 }\nwhat_if: { truth: [2, 3] }'),
    'truth:',
    'MTBF of 0.5',
    1,
  ],
  ['randomised-rule', buildPoissonSpec('rates: { h0: 1, h1: 5 }\nprior: minimax'), 'prior:', '98.3%', 1],
  [
    'randomised-rule',
    buildPoissonSpec('rates: { h0: 1, h1: 5 }\ntargets: { false_alarm: 0.5, miss: 0.1 }'),
    'targets:',
    'Only a coin',
    1,
  ],
  ['unbounded-cost', buildControlSpec('0.5*u^2 + 1.5*u', 'u != 0'), 'cost:', 'cost of time is 1.13 or more', 2],
  ['unbounded-cost', buildControlSpec('u^2 - 0.001*u^3', 'u > 0'), 'cost:', '|u| is kept to 1000', 1],
  ['free-information', buildControlSpec('0.25*u^2 + u', 'u != 0'), 'cost:', 'u = −2,', 2],
  ['free-information', buildControlSpec('3*u', 'u > 0'), 'cost:', 'grows without bound', 1],
  ['no-optimal-control', buildControlSpec('u^2', 'u != 0'), 'range:', 'M = 1 ', 1],
  ['no-optimal-control', buildControlSpec('if(u < 3, 0.1, 0.2*u^2)', 'u > 0'), 'range:', 'approaches 3', 1],
  [
    'deadline-too-short',
    'model: wiener\ntargets: { false_alarm: 0.05, miss: 0.05 }\ndeadline: 5',
    'deadline:',
    '10.',
    1,
  ],
])('%s has a location, a message, and fixes that each resolve it: %j', ([code, text, key, expectedText, fixCount]) => {
  const diagnostic = getDiagnostics(text).find((each) => each.code === code)!;
  expect(text.slice(diagnostic.start)).toMatch(new RegExp(`^${key}`));
  expect(diagnostic.message).toContain(expectedText);
  expect(diagnostic.fixes).toHaveLength(fixCount);
  for (const fix of diagnostic.fixes) {
    const remaining = getDiagnostics(applyFix(text, fix)).filter(
      (each) => each.code === code || each.severity === 'error',
    );
    expect(remaining, fix.title).toEqual([]);
  }
});

test('a scheduled plan warns if a higher intensity is always better', () => {
  const getCodes = (range) =>
    getDiagnostics(buildControlSpec('0.01*u^2', range, 'costs: { time: 0.01 }\ndeadline: 2')).map(({ code }) => code);
  expect(getCodes('0 < u <= 2')).toEqual([]);
  expect(getCodes('u > 0')).toEqual(['no-optimal-control']);
});

test('a discrete plan at looks reports the slack in its error targets', () => {
  const text = buildPoissonSpec('rates: { h0: 2, h1: 4 }\ntargets: { false_alarm: 0.05, miss: 0.1 }\nlooks: [9]');
  expect(getDiagnostics(text)).toMatchObject([
    { code: 'targets-beaten', message: expect.stringMatching(/against \d+% \(.* to spare\)/) },
  ]);
});

test('a plan that is only nearly minimax because of discreteness is reported', () => {
  const text = buildPoissonSpec(
    'rates: { h0: 2, h1: 4 }\ncosts: { miss: 40, false_alarm: 60 }\nlook_every: 1\ndeadline: 3',
  );
  expect(getDiagnostics(text)).toMatchObject([{ code: 'nearly-minimax' }]);
  expect(getDiagnostics(`${text}prior: 0.5`)).toEqual([]);
});

test.for([
  buildPoissonSpec('rates: { h0: 1, h1: 1.5 }\ncosts: { miss: 2, false_alarm: 2 }'),
  buildPoissonSpec('rates: { h0: 1, h1: 1.5 }\nprior: 0.3'),
  buildPoissonSpec('rates: { h0: 1, h1: 5 }\ncosts: { miss: 2, false_alarm: 2 }\nprior: 0.1'),
  buildPoissonSpec('params: { wage: 3 }\nrates: { h0: 1, h1: 1.5 }\ncosts: { time: wage, miss: 2 }\nlook_every: 2'),
])('the fix for a plan that never observes yields a useful test and preserves params: %j', (text) => {
  const [{ fixes }] = getDiagnostics(text);
  expect(fixes).not.toEqual([]);
  for (const fix of fixes) {
    const { regime, h0, h1 } = solve(applyFix(text, fix));
    expect(regime).toBe('sequential');
    expect(Math.max(h0!.errorProbability!, h1!.errorProbability!)).toBeLessThan(0.1 + 1e-9);
    expect(applyFix(text, fix).match(/wage|prior: .*/g)).toEqual(text.match(/wage|prior: .*/g));
  }
});

const TARGETS = 'targets: { false_alarm: 0.1%, miss: 0.1% }';

test.for([
  `model: wiener\n${TARGETS}\nlook_every: 4`,
  `model: wiener\n${TARGETS}\nlooks: [10, 20, 30, 40, 60, 80, 100, 150]\nprior: 0.4`,
  `model: binomial\nproportions: { h0: 0.2, h1: 0.5 }\n${TARGETS}`,
  `model: poisson\nmtbf: { h0: 3, h1: 1 }\n${TARGETS}\nlook_every: 0.7`,
])('a test whose worst case is slower than the fixed-sample test has a fix: %j', (text) => {
  const { fixes } = getDiagnostics(text).find(({ code }) => code === 'slower-than-fixed')!;
  const [before, after] = [solve(text), solve(applyFix(text, fixes[0]))];
  expect(before.worst!.meanTime).toBeGreaterThan(before.fixed!.time!);
  expect(after.worst!.meanTime).toBeLessThan(after.fixed!.time!);
  expect(after.diagnostics.filter(({ code }) => code !== 'targets-beaten')).toEqual([]);
});

test.for(['model: wiener\nlooks: [2, 4, ]', 'model: binomial\nproportions: { h0: 0.1, h1: 0.9 }\nlooks: [1, 2]'])(
  'looks that end too early have a fix that adds a later look: %j',
  (baseSpec) => {
    const text = `${baseSpec}\ntargets: { false_alarm: 1%, miss: 1% }`;
    const [{ code, fixes }] = getDiagnostics(text);
    expect([code, solve(applyFix(text, fixes[0])).regime]).toEqual(['deadline-too-short', 'sequential']);
  },
);

test('diagnostics for a spec with only targets do not mention costs or priors', () => {
  const models = [
    'model: wiener',
    buildPoissonSpec('rates: { h0: 1, h1: 5 }'),
    'model: two-rates\nratio: { h0: 1, h1: 9 }',
  ];
  const messages = models.flatMap((model) =>
    ['', 'look_every: 8', 'deadline: 1', 'looks: [3, 30]'].flatMap((schedule) =>
      ['0.1%', '45%'].flatMap((error) =>
        getDiagnostics(`${model}\n${schedule}\ntargets: { false_alarm: ${error}, miss: ${error} }`).map(
          ({ message }) => message,
        ),
      ),
    ),
  );
  expect(messages.length).toBeGreaterThan(10);
  expect(messages.filter((message) => /cost|prior|risk/i.test(message))).toEqual([]);
});

test('only non-convergence is reported as beyond-precision', () => {
  expect(toUnsolvableError(new ConvergenceError('no root')).code).toBe('beyond-precision');
  expect(toUnsolvableError(new RangeError('Invalid array length')).code).toBe('internal-error');
});

test.for([
  [buildPoissonSpec('rates: { h0: 100, h1: 101 }\ndeadline: 40'), /only poorly by this deadline\.$/],
  ['model: wiener\nnoise: 30\ndeadline: 10\nprior: 0.3', /between 0\.499\d+ and 0\.500\d+/],
  ['model: wiener\nlook_every: 1\ndeadline: 5\nstop_early: h1', /starts to pay once the cost/],
])('the diagnostic for a plan that never observes states the actual cause: %j', ([text, cause]) => {
  expect(getDiagnostics(text)[0].message).toMatch(cause);
});
