import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isAdmissible } from '../../../src/core/control/infimum/admissible-set';
import { createFormulaArbitrary, compileFormulaInU } from '../../formula/support';
import { solveSpec } from '../solve-spec';

function solveWithControl(cost: string, range: string, time: number | string = 1, otherFields = 'prior: 0.5') {
  return solveSpec(
    `model: wiener, ${otherFields}, costs: { time: ${time} }, control: { cost: "${cost}", range: "${range}" }`,
  );
}

function expectRelativelyClose(actual: number, expected: number, tolerance: number) {
  if (expected === 0 || !Number.isFinite(expected)) expect(actual).toBe(expected);
  else expect(Math.abs(actual / expected - 1), `${actual} is not ${expected}`).toBeLessThanOrEqual(tolerance);
}

describe('a minimum that is attained', () => {
  it.each([
    ['u^2.5', 'u > 0', 1, 5 / 4 ** 0.8, 4 ** 0.4],
    ['u^2*ln(u)', 'u > 0', 1, (1 + Math.LN2) / 2, Math.SQRT2],
    ['exp(u) - 1', 'u > 0', 1, Math.E ** 2 / 4, 2],
    ['u^2 - sqrt(u)', 'u > 0', 1, 229 / 256, 16 / 9],
    ['u^4/(1 + u^2)', 'u != 0', 0.5, Math.SQRT2 - 0.5, Math.sqrt(1 + Math.SQRT2)],
    ['1/(2 - u)', '0 < u < 2', 1, 4 / 3, 1.5],
    ['1e24*u^3', 'u > 0', 0.5, 1.5e16, 1e-8],
    ['1e-24*u^3', 'u > 0', 0.5, 1.5e-16, 1e8],
    ['abs(u)^3', 'u != 0', 4, 3, 2],
    ['0', '-3 <= u <= 3', 1, 1 / 9, 3],
    ['u*ln(u)', '0 <= u <= 3', 1, (3 * Math.log(3) + 1) / 9, 3],
    ['sqrt(1 - u^2)', '0 < u <= 1', 1, 1, 1],
    ['max(u, 10*u - 9, u^3)', 'u > 0', 1, 2, 1],
    ['10*abs(u - pi) + u^3/100', 'u > 0', 1, Math.PI / 100 + Math.PI ** -2, Math.PI],
    ['ceil(u/0.1)^3/1000', 'u > 0', 0.6655, 1.65, 1.1],
    ['if(u^2 <= 2, 0, 10*u^3)', 'u > 0', 1, 0.5, Math.SQRT2],
    ['if(u == 2.7, 0, u^3)', 'u > 0', 1, 2.7 ** -2, 2.7],
    ['u^2*(1 - 0.5*exp(-1e6*(u - 5000.5)^2))', 'u > 0', 1, 0.5 + 5000.5 ** -2, 5000.5],
    // The lower side of each jump lies outside the range.
    ['if(sqrt(u) <= 2, 0, -0.5)', '0 < u <= 4', 1, 1 / 16, 4],
    ['if(u + 1e4 <= 10000.3, 0, -0.5)', '0 < u <= 0.3', 1, 1 / 0.09, 0.3],
    ['floor(u/0.1)^4', '0.3 <= u <= 0.35', 1, 82 / 0.35 ** 2, 0.35],
    // These tie with their limit at infinity.
    ['u^2 - 1', 'u != 0', 1, 1, 1],
    ['ceil(u)^2 - 1', 'u > 0', 1, 1, 1],
    ['u^2 + sin(u)', 'u > 0', 1, 1, 1.5 * Math.PI],
    ['(u - 1)^2/(1 + u^2) - 1', 'u > 0', 1, 0, 1],
    // In these, φ and c nearly cancel.
    ['u^2 - 2*u', 'u > 0', 1.000000000001, 1e-12, 1],
    ['u^2 - 2*u', 'u > 0', '1 + 2^-40', 2 ** -40, 1],
    ['u^2/4 + u', 'u != 0', 0.999999999999, -2.5e-13, -2],
    ['u^2 - 2*u + 1', 'u > 0', 1e-18, 1e-18, 1],
    ['(u - 0.001)^2 - 1', 'u > 0', 1, 0, 0.001],
    ['u^2 - 2*sqrt(2)*u', 'u > 0', 2, 0, Math.SQRT2],
  ])('%s on %s, with c = %s', (cost, range, time, M, u) => {
    const optimum = solveWithControl(cost, range, time).control!;
    expect(optimum).toMatchObject({ attained: true, isProved: true });
    expectRelativelyClose(optimum.M, M, 1e-11);
    expectRelativelyClose(optimum.minimizer, u, 1e-10);
  });

  it('is a stationary point where expanding the power would lose every digit', () => {
    const { minimizer } = solveWithControl('(u - 1000)^8', 'u > 0').control!;
    expectRelativelyClose(8 * minimizer * (minimizer - 1000) ** 7, 2 * ((minimizer - 1000) ** 8 + 1), 1e-9);
  });
});

describe('an infimum that is not attained', () => {
  it.each([
    ['u^2 + sqrt(u)', 'u > 0', 1, 1, Infinity],
    ['(1 + 2^-20)*u^2 - u^2', 'u > 0', 2 ** -20, 2 ** -20, Infinity],
    ['1000*u^2', 'u >= 1000', 1e-9, 1000, Infinity],
    ['u^4/(1 + u^2)', 'u != 0', 1, 1, Infinity],
    ['u^2*(2 - tanh(u)) - 1', 'u > 0', 1, 1, Infinity],
    ['u^2*exp(u)/(1 + exp(u))', 'u > 0', 1, 1, Infinity],
    ['ceil(u)^2', 'u > 0', 1, 1, Infinity],
    ['u^2*(2 + sin(u))', 'u > 0', 1, 1, Infinity],
    ['u^4 - cos(u)', 'u > 0', 1, 0.5, 0],
    ['floor(u)^3', 'u > 0', 1, 0.5, 2],
    ['if(u^2 < 2, 0, 10*u^3)', 'u > 0', 1, 0.5, Math.SQRT2],
    ['if(sqrt(u) < 2, 0, -0.5)', '0 < u < 4', 1, 1 / 16, 4],
    ['if(floor(2.5) == 2, u^2 + sqrt(u)*tanh(u), 0)', 'u > 0', 1, 1, Infinity],
    ['0', '-3 < u < 3', 1, 1 / 9, 3],
  ])('%s on %s, with c = %s', (cost, range, time, M, limit) => {
    const { control, design, problem } = solveWithControl(cost, range, time);
    expect(control).toMatchObject({ attained: false, isProved: true });
    expectRelativelyClose(control!.M, M, 1e-11);
    expectRelativelyClose(control!.minimizer, limit, 1e-14);

    const { u, excessRisk } = control!.nearOptimal!;
    const { h0, h1 } = design!.performance;
    const riskWithU =
      (h0.errorProbability! +
        h1.errorProbability! +
        (compileFormulaInU(cost).evaluate(u) + time) * (h0.meanTime + h1.meanTime)) /
      2;
    expect(isAdmissible(problem.control, u)).toBe(true);
    expect(riskWithU).toBeCloseTo(design!.risk + excessRisk, 12);
    expect(excessRisk).toBeLessThan(0.01 * design!.risk);
  });
});

describe('M = 0', () => {
  it.each([
    ['u*ln(u)', 'u > 0'],
    ['exp(u)', 'u != 0'],
    ['u^3 - 1', 'u >= 0'],
    ['u^2*(1 + sin(u))', 'u > 0'],
    ['u^3*(1 + sin(u))', 'u > 0'],
    ['u^2/4 + u', 'u != 0'],
  ])('%s on %s comes with a test whose risk is the stated excess', (cost, range) => {
    const { regime, control } = solveWithControl(cost, range);
    expect([regime, control!.M]).toEqual(['free', 0]);
    const { u, excessRisk, region } = control!.nearOptimal!;
    // The textbook error and mean time of a symmetric test.
    const error = 1 / (1 + Math.exp(region!.upper));
    const meanTime = (2 * region!.upper * (1 - 2 * error)) / u ** 2;
    const risk = error + (compileFormulaInU(cost).evaluate(u) + 1) * meanTime;
    // φ + c suffers cancellation in this direct sum, whose terms are at most 1 + |u|³.
    expect(Math.abs(excessRisk - risk)).toBeLessThan(1e-12 + Number.EPSILON * (1 + Math.abs(u) ** 3) * meanTime);
    expect(excessRisk).toBeLessThanOrEqual(0.005);
  });
});

describe('a negative running cost', () => {
  it.each([
    ['u^3 - 2', 'u > 0'],
    ['-1/(2 - u)', '0 < u < 2'],
    ['u^2 - 1e-9*u^2.5', 'u > 0'],
    ['u^3*sin(u)', 'u > 0'],
    ['if(u == 0, -5, u^3)', 'u >= 0'],
  ])('%s on %s reports an admissible u where it is negative', (cost, range) => {
    const { regime, control, problem } = solveWithControl(cost, range);
    expect(regime).toBe('unbounded');
    expect(isAdmissible(problem.control, control!.negativeCostAt!)).toBe(true);
    expect(compileFormulaInU(cost).evaluate(control!.negativeCostAt!)).toBeLessThan(-1);
  });
});

describe('unsolvable problems', () => {
  it.each([
    ['sqrt(u)', 'u > -1', 'u = −0.1,'],
    ['1/(2 - u)', '0 < u <= 2', 'u = 2,'],
    ['1/(u^2 - 2)^2', 'u > 0', 'u = 1.414213562,'],
    ['1/(u - pi)^2 + u^3', 'u > 0', 'u = 3.141592654,'],
    ['ln(abs(u - 3.3)) + 100 + u^3', 'u > 0', 'u = 3.3,'],
    ['sqrt(1 - 2*exp(-1e10*(u - 70.3)^2)) + u^3', 'u > 0', 'u = 70.3,'],
    ['sqrt(1000 - u) + u^3', 'u > 0', 'u = 10000,'],
    ['1/u', '0 <= u <= 1', 'u = 0,'],
    ['exp(1000)*u', 'u > 0', 'too large'],
  ])('%s on %s', (cost, range, message) => expect(() => solveWithControl(cost, range)).toThrow(message));

  it('an admissible set that contains only 0', () => {
    expect(() => solveSpec('model: wiener, control: { levels: [0] }')).toThrow(/0/);
  });
});

it.each(['exp(sqrt(u))/(1 + u^3)', '24*u^2/(1 + (5e-8*u)^2) + u^1.5 + 2.5e-7*u^3'])(
  'closes the bracket for %s',
  (cost) => {
    const { isProved, bracket, M } = solveWithControl(cost, 'u > 0').control!;
    expect(isProved).toBe(true);
    expect(bracket.upper - bracket.lower).toBeLessThan(2e-11 * M);
  },
);

it('returns a valid bracket if the work limit ends the search', () => {
  const { isProved, bracket, M } = solveWithControl('u^2*(2 + sin(u)*cos(u))', 'u > 0').control!;
  expect(isProved).toBe(false);
  expect(bracket.lower).toBeLessThanOrEqual(1.5);
  expect(M).toBeGreaterThanOrEqual(1.5);
  expect(M).toBeLessThan(1.501);
});

it('no sampled u has η below M, on random formulas', async () => {
  const costs = createFormulaArbitrary(2).chain((text) =>
    fc.constantFrom(text, `abs(${text})`, `abs(${text}) + 0.1*abs(u)^3`),
  );
  const ranges = fc.constantFrom('u > 0', 'u != 0', '0 < u <= 5', '-3 <= u < 4', 'u >= 1.5');
  const absUs = Array.from({ length: 1500 }, (_, index) => (index % 2 ? index / 101.3 : 10 ** (index / 200 - 3.01)));
  const property = fc.property(costs, ranges, (cost, range) => {
    const { control, problem } = solveWithControl(cost, range, 0.7);
    const { M, bracket, isProved, attained, minimizer } = control!;
    const computeEta = (u: number) => (problem.control.cost.evaluate(u) + 0.7) / u ** 2;
    const admissibleUs = absUs.flatMap((absU) => [absU, -absU]).filter((u) => isAdmissible(problem.control, u));
    const minEta = Math.min(...admissibleUs.map(computeEta));
    expect(minEta + 1e-9 * Math.abs(minEta)).toBeGreaterThanOrEqual(isProved ? M : bracket.lower);
    expect(bracket.lower <= M && M <= bracket.upper).toBe(true);
    if (!attained || !isProved) return;
    expect(Math.abs(computeEta(minimizer) - M)).toBeLessThan(1e-6 * (1 + Math.abs(M)));
  });
  await fc.assert(property, { seed: 5, numRuns: 250 });
});
