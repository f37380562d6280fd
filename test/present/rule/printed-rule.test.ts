import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildSummary } from '../../../src/present/summarize';
import { solveSpecText } from '../support';
import {
  createBinomialIncrement,
  evaluateCountsAtLooks,
  evaluateContinuousCounts,
  createPoissonIncrement,
  evaluateSignalAtLooks,
  evaluateContinuousSignal,
} from './evaluate-printed-rule';
import { parseNumber, parsePrintedRule } from './parse-printed-rule';

/** Relative tolerances. For counts at looks the printed rule is the same test; otherwise it agrees to 0.1%. */
const EXACT_TOLERANCE = 1e-5;
const ROUNDING_TOLERANCE = 1e-3;

/** Evaluates the rule from its sentences and from its table, and checks the stated error probabilities. */
function expectStatedErrors(text, thetas, getUpperProbability, baseTolerance) {
  const solved = solveSpecText(text);
  const { regime, h0, h1 } = solved.results;
  // The evaluators leave up to 1e-10 of probability unaccounted for.
  fc.pre(regime === 'sequential' && Math.min(h0!.errorProbability!, h1!.errorProbability!) > 1e-5);
  const printed = parsePrintedRule(buildSummary(solved));
  // The randomization probability is rounded too.
  const tolerance = printed.randomization.test < 1 ? ROUNDING_TOLERANCE : baseTolerance;
  for (const useTable of printed.lines ? [false, true] : [true]) {
    const [underH0, underH1] = thetas.map((theta) => {
      const upperProbability = getUpperProbability(printed, theta, useTable);
      return (
        printed.randomization.test * (printed.lowerIsH1 ? 1 - upperProbability : upperProbability) +
        (1 - printed.randomization.test) * printed.randomization.h1
      );
    });
    expect(Math.abs(underH0 / h0!.errorProbability! - 1)).toBeLessThan(tolerance);
    expect(Math.abs((1 - underH1) / h1!.errorProbability! - 1)).toBeLessThan(tolerance);
  }
}

const percent = fc.constantFrom(1, 2, 5, 10, 20);
const goals = fc.oneof(
  fc.tuple(percent, percent).map(([falseAlarm, miss]) => `targets: { false_alarm: ${falseAlarm}%, miss: ${miss}% }`),
  fc.tuple(percent, percent).map(([a, b]) => `costs: { miss: ${10 * a}, false_alarm: ${10 * b} }`),
);
const rates = fc
  .tuple(fc.constantFrom(1, 2, 5, 10), fc.constantFrom(2, 2.5, 3, 0.4))
  .map(([rate, ratio]) => [rate, rate * ratio]);
const drifts = fc.constantFrom([0, 1], [1, 0], [-1, 1], [40, 41.5], [1000.3, 1001.1]);
const assertProperty = (numRuns, ...rest) => fc.assert(fc.property(...rest), { seed: 13, numRuns, endOnFailure: true });

describe('the rule as printed has the stated errors', () => {
  const evaluateAtLooks = (printed, rate, useTable) =>
    evaluateCountsAtLooks(printed, createPoissonIncrement(rate), useTable);

  it('where a line passes through an integer', () => {
    const text = 'model: poisson\nrates: { h0: 10, h1: 20 }\ntargets: { false_alarm: 5%, miss: 5% }\nlook_every: 1';
    expectStatedErrors(text, [10, 20], evaluateAtLooks, EXACT_TOLERANCE);
  });

  it('for counts at looks', async () => {
    const schedule = fc.constantFrom(
      'look_every: 1',
      'look_every: 0.5',
      'look_every: 1/3',
      'look_every: 2\ndeadline: 60',
    );
    await assertProperty(40, rates, goals, schedule, ([h0, h1], goal, looks) =>
      expectStatedErrors(
        `model: poisson\nrates: { h0: ${h0}, h1: ${h1} }\n${goal}\n${looks}`,
        [h0, h1],
        evaluateAtLooks,
        EXACT_TOLERANCE,
      ),
    );
  });

  it('for counts in continuous time', async () => {
    const deadlineOptions = fc.constantFrom(null, null, '', 'stop_early: h1', 'stop_early: h0');
    await assertProperty(
      30,
      rates,
      goals,
      fc.constantFrom(1, 1e-3),
      deadlineOptions,
      (pair, goal, scale, deadlineOption) => {
        const [h0, h1] = pair.map((rate) => rate * scale);
        const rest = `${goal.replace('costs: {', `costs: { time: ${scale},`)}\n${deadlineOption === null ? '' : `deadline: ${45 / h0}\n${deadlineOption}`}`;
        expectStatedErrors(
          `model: poisson\nrates: { h0: ${h0}, h1: ${h1} }\n${rest}`,
          [h0, h1],
          evaluateContinuousCounts,
          ROUNDING_TOLERANCE,
        );
      },
    );
  });

  it('for trials, and for the events of two arms', async () => {
    const schedule = fc.constantFrom(
      '',
      'look_every: 5',
      'deadline: 150',
      'looks: [20, 55, 150]',
      'deadline: 150\nstop_early: h0',
    );
    const probabilities = fc.constantFrom([0.05, 0.25], [0.4, 0.6], [0.9, 0.7], [0.5, 0.75]);
    const evaluateRule = (printed, probability, useTable) =>
      evaluateCountsAtLooks(printed, createBinomialIncrement(probability), useTable);
    await assertProperty(30, probabilities, goals, schedule, fc.boolean(), ([h0, h1], goal, looks, hasTwoArms) => {
      const model = hasTwoArms
        ? `two-rates\nratio: { h0: ${h0 / (1 - h0)}, h1: ${h1 / (1 - h1)} }`
        : `binomial\nproportions: { h0: ${h0}, h1: ${h1} }`;
      fc.pre(h1 !== 0.6 || !goal.startsWith('targets') || !looks.includes('150'));
      expectStatedErrors(`model: ${model}\n${goal}\n${looks}`, [h0, h1], evaluateRule, EXACT_TOLERANCE);
    });
  });

  const buildWienerSpec = ([h0, h1], goal) => `model: wiener\ndrift: { h0: ${h0}, h1: ${h1} }\nnoise: 0.8\n${goal}\n`;

  it('for a signal at looks', async () => {
    const schedule = fc.constantFrom(
      'look_every: 2',
      'look_every: 3\ndeadline: 24',
      'looks: [2, 9, 24]\nstop_early: h1',
    );
    const evaluateRule = (printed, drift, useTable) => evaluateSignalAtLooks(printed, drift, 0.8, useTable);
    await assertProperty(12, drifts, goals, schedule, (pair, goal, looks) =>
      expectStatedErrors(buildWienerSpec(pair, goal) + looks, pair, evaluateRule, ROUNDING_TOLERANCE),
    );
  });

  it('for a signal in continuous time, interpolating between table rows', async () => {
    const evaluateRule = (printed, drift) => evaluateContinuousSignal(printed, drift, 0.8);
    await assertProperty(20, drifts, goals, fc.constantFrom(0, 15, 15, 40), ([h0, h1], goal, length) => {
      const deadline = length ? `deadline: ${length / (h1 - h0) ** 2}` : '';
      expectStatedErrors(buildWienerSpec([h0, h1], goal) + deadline, [h0, h1], evaluateRule, ROUNDING_TOLERANCE);
    });
  });

  it.each(['h0', 'h1'])('for a signal that stops early only for %s', (side) => {
    const text = `${buildWienerSpec([0, 1], 'targets: { false_alarm: 5%, miss: 10% }')}deadline: 8\nstop_early: ${side}`;
    expectStatedErrors(
      text,
      [0, 1],
      (printed, drift) => evaluateContinuousSignal(printed, drift, 0.8, 2000),
      ROUNDING_TOLERANCE,
    );
  });
});

it('omits a negligible randomization, and never prints its probability as 100%', () => {
  const getFirstSentence = (falseAlarm) =>
    buildSummary(
      solveSpecText(`model: poisson\nrates: { h0: 1, h1: 1.01 }\ncosts: { miss: 1, false_alarm: ${falseAlarm} }`),
    ).rule[0];
  expect(getFirstSentence(1e-5)).toContain('with chance 99.999%');
  expect(getFirstSentence(1e-12)).toBe('Do not observe: decide H1 (rate 1.01) at once.');
});

it('decides immediately at a prior equal to a printed threshold', async () => {
  await assertProperty(
    40,
    fc.constantFrom('wiener', 'poisson\nrates: { h0: 1, h1: 5 }'),
    fc.integer({ min: 2, max: 1e5 }),
    (model, miss) => {
      const text = `model: ${model}\ncosts: { miss: ${miss}, false_alarm: 30 }\n`;
      for (const { path, text: printed } of buildSummary(solveSpecText(text)).quantities) {
        if (!/^thresholds\.(lower|upper)$/.test(path)) continue;
        expect(solveSpecText(`${text}prior: ${parseNumber(printed)}`).results.decision).toBe(
          Number(path.endsWith('upper')),
        );
      }
    },
  );
});
