import { describe, expect, it } from 'vitest';
import { describeMethod } from '../../src/present/method';
import { simulateSpec } from '../../src/service/simulate';
import { solveSpecText, summarizeSpecText } from './support';

const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }\n';
const BINOMIAL_SPEC = `model: binomial\nproportions: { h0: 1%, h1: 5% }\n${TARGETS}`;
const TWO_RATES_SPEC = `model: two-rates\nratio: { h0: 1, h1: 2 }\nshare: 10%\n${TARGETS}`;
const WIENER_SPEC = `model: wiener\nnoise: 1\ndrift: { h0: 0, h1: 0.5 }\n${TARGETS}looks: [15, 35, 50]\n`;

/** Serializes `value` without the keys that users never see. */
const serializeVisibleText = (value) =>
  JSON.stringify(value, (key, member) => (['id', 'path', 'drivenBy'].includes(key) ? undefined : member));

describe('trials and events', () => {
  it.each([BINOMIAL_SPEC, `${BINOMIAL_SPEC}deadline: 200\nwhat_if: { truth: [2%], times: [50] }`, TWO_RATES_SPEC])(
    'are never called time: %j',
    (text) => {
      const solved = solveSpecText(text);
      const simulation = simulateSpec(solved, { runs: 100, seed: 1 }).buildSection();
      expect(
        serializeVisibleText([summarizeSpecText(text), simulation, describeMethod(solved)]).match(
          /.{0,60}\btimes?\b.{0,20}/i,
        ),
      ).toBeNull();
    },
  );

  it('have a plan with no repeated rows, which ends where every count stops', () => {
    const { rows } = summarizeSpecText(`${BINOMIAL_SPEC}deadline: 200`).plan!;
    expect(new Set(rows.map((cells) => cells.slice(1).join())).size).toBe(rows.length);
    expect(rows[1][0]).toMatch(/^2 to \d+$/);
    expect(rows.findIndex(([, accept, reject]) => Number(accept) + 1 === Number(reject))).toBe(rows.length - 1);
  });

  it("are converted to the spec's time unit, given a baseline rate", () => {
    const { keyQuantities } = summarizeSpecText(`${TWO_RATES_SPEC}baseline_rate: 20\ntime_unit: minutes`);
    const getValue = (path) => keyQuantities.find((quantity) => quantity.path === path)!.value;
    expect(getValue('h0.clockTime')).toBeCloseTo(getValue('h0.meanTime') / 20, 9);
    expect(getValue('h1.clockTime')).toBeCloseTo(getValue('h1.meanTime') / 22, 9);
  });
});

it("gives z-values beside a signal's limits", () => {
  const { rule, plan } = summarizeSpecText(WIENER_SPEC);
  expect(rule[0]).toBe('Look at the data after 15, 35 and 50 time units.');
  const [time, , upper, , z] = plan!.rows[0].map(Number);
  expect(z).toBeCloseTo(upper / Math.sqrt(time), 3);
});

it('claims optimality only for the requested criterion and the allowed class of tests', () => {
  const getOptimalityClaim = (text) => describeMethod(solveSpecText(text))[1];
  expect(getOptimalityClaim(WIENER_SPEC)).toContain('has a smaller mean time, averaged over H0 and H1.');
  expect(getOptimalityClaim(`${WIENER_SPEC}fastest_at: h1\nstop_early: h1`)).toMatch(
    /stops early only for H1.*mean time at drift 0.5\./,
  );
  expect(getOptimalityClaim(`${BINOMIAL_SPEC}deadline: 200`)).toContain('that the search found');
  expect(serializeVisibleText(summarizeSpecText(`${WIENER_SPEC}stop_early: h1`))).not.toMatch(/risk|prior/i);
});
