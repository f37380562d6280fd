import { describe, expect, test } from 'vitest';
import { buildFullResults, simulateDesign, getDesignDistribution } from '../../../src/core';
import { optimizeControl } from '../../../src/core/control/infimum/optimum';
import { buildControlGrid } from '../../../src/core/control/policy/control-grid';
import { createPolicyEvaluator } from '../../../src/core/control/policy/controlled-plan';
import { computeLevelHull, solveHjb } from '../../../src/core/control/policy/hjb-solver';
import { WienerModel } from '../../../src/core/model/wiener';
import { integrateGauss } from '../../../src/numerics/quadrature';
import { solveSpec } from '../solve-spec';

const COSTS = 'costs: { miss: 100, false_alarm: 100 }, prior: 0.5';
const ASYMMETRIC_COSTS = 'costs: { miss: 300, false_alarm: 40 }';
const TARGETS = 'targets: { false_alarm: 2%, miss: 10% }';
const RANGE = 'control: { cost: u^3, range: 0 < u <= 10 }';
const LEVELS = 'control: { cost: u^3, levels: [1, 2, 3, 4] }';
const solveWiener = (...fields) => solveSpec(`model: wiener, ${fields.join(', ')}`);
const expectRelativelyClose = (actual, expected, tolerance) =>
  expect(Math.abs(actual / expected - 1), `${actual}, ${expected}`).toBeLessThan(tolerance);
const getErrors = ({ performance }) => [performance.h0.errorProbability, performance.h1.errorProbability];

describe('a distant deadline', () => {
  test('approaches the open-ended test from above', () => {
    const openEnded = solveWiener(RANGE, COSTS);
    const far = [2, 8, 20, 1000].map((deadline) => solveWiener(RANGE, COSTS, `deadline: ${deadline}`));
    const gaps = far.map(({ design }) => design.risk / openEnded.design.risk - 1);
    expect(gaps).toEqual(gaps.toSorted((a, b) => b - a));
    expect(gaps[2]).toBeGreaterThan(0);
    expect(gaps[2]).toBeLessThan(3e-4);
    expect(Math.abs(gaps[3])).toBeLessThan(1e-6);
    expect(far[3].control.scheduled.initialIntensity).toBe(openEnded.control.minimizer);
  });

  test("reproduces the paper's intensity, limits and times in the HJB solver itself", () => {
    const { design, control } = solveWiener(RANGE, ASYMMETRIC_COSTS, 'prior: 40/340');
    const { problem } = solveWiener(RANGE, ASYMMETRIC_COSTS, 'prior: 40/340, deadline: 1000');
    const policy = solveHjb(
      computeLevelHull(buildControlGrid(problem, optimizeControl(problem), []).levels),
      problem.costs,
      1000,
    );
    const [{ lower, upper, levels }] = policy.stages;
    expect(levels.map(({ u }) => u)).toEqual([control.minimizer]);
    expectRelativelyClose(lower, design.region.lower - design.priorLogOdds, 3e-4);
    expectRelativelyClose(upper, design.region.upper - design.priorLogOdds, 3e-4);
    const evaluator = createPolicyEvaluator(new WienerModel(problem.drift, 1), problem.schedule, policy);
    for (const theta of [0, 0.5, 1, 3]) {
      const [exact, distribution] = [design.plan.getDistribution(theta), evaluator.getDistribution(theta)];
      expectRelativelyClose(
        evaluator.computeCharacteristics(theta).meanTime,
        design.plan.computeCharacteristics(theta).meanTime,
        1e-3,
      );
      expectRelativelyClose(
        evaluator.computeCharacteristics(theta).probability.h1,
        design.plan.computeCharacteristics(theta).probability.h1,
        1e-3,
      );
      expectRelativelyClose(distribution.quantile(0.95), exact.quantile(0.95), 1e-3);
      expectRelativelyClose(distribution.density(exact.quantile(0.5)), exact.density(exact.quantile(0.5)), 2e-3);
      expectRelativelyClose(distribution.laplace(0.5, 'h1'), exact.laplace(0.5, 'h1'), 1e-3);
    }
  });
});

describe.for(['deadline: 1', 'deadline: 1, look_every: 0.25', 'looks: [0.2, 0.3, 1]', 'look_every: 1'])(
  'with %s',
  (schedule) => {
    test.for([RANGE, 'control: { cost: u^3, levels: [1, 1.3, 2, 3, 4] }'])(
      '%s meets the targets at a lower cost than any constant intensity',
      (control) => {
        const { design, control: signalControl } = solveWiener(control, TARGETS, schedule);
        getErrors(design).forEach((error, side) => {
          expect(error).toBeLessThanOrEqual([0.02, 0.1][side]);
          expectRelativelyClose(error, [0.02, 0.1][side], 1e-4);
        });
        expect(signalControl.scheduled.meanCost).toBeLessThan(signalControl.scheduled.constant.meanCost);
      },
    );

    test('minimax equalizes the two risks', () => {
      const { design } = solveWiener(RANGE, ASYMMETRIC_COSTS, 'prior: minimax', schedule);
      expectRelativelyClose(design.performance.h0.risk, design.performance.h1.risk, 1e-6);
      expectRelativelyClose(design.getValue(design.priorLogOdds), design.risk, 2e-4);
    });

    test('a larger admissible set lowers the risk, and the best constant intensity is the best single level', () => {
      const computeRisk = (u) => solveWiener(`control: { cost: u^3, levels: [${u}] }`, COSTS, schedule).design.risk;
      const [range, levels] = [RANGE, LEVELS].map((control) => solveWiener(control, COSTS, schedule));
      expect(levels.control.scheduled.constant.risk).toBe(Math.min(...[1, 2, 3, 4].map(computeRisk)));
      expect(range.design.risk).toBeLessThan(levels.design.risk);
      expect(range.design.risk).toBeGreaterThan(range.openEndedRisk);
      const { u, risk } = range.control.scheduled.constant;
      expect(risk).toBeLessThan(Math.min(computeRisk(u * 0.95), computeRisk(u * 1.05)));
    });

    test('simulation confirms the errors and times, with H1 below and negative intensities', () => {
      const signal = 'drift: { h0: 5, h1: 3 }, noise: 2, control: { cost: abs(u)^3, levels: [-1, 1.3, -1.7, 2.2, -3] }';
      const { design } = solveWiener(signal, ASYMMETRIC_COSTS, 'prior: 0.2', schedule);
      expect(design.plan.controlPolicy).toBeDefined();
      const reference = solveWiener(
        'control: { cost: u^3, levels: [1, 1.3, 1.7, 2.2, 3] }',
        ASYMMETRIC_COSTS,
        'prior: 0.2',
        schedule,
      );
      expectRelativelyClose(design.risk, reference.design.risk, 1e-9);
      const { probability, meanTime } = design.plan.computeCharacteristics(4.4);
      const runs = simulateDesign(design, 4.4, { runs: 6000, seed: 5 });
      expect(Math.abs(runs.h1Probability - probability.h1)).toBeLessThan(3.5 * runs.h1ProbabilityStandardError);
      expect(Math.abs(runs.meanTime - meanTime)).toBeLessThan(3.5 * runs.meanTimeStandardError);
    });
  },
);

// Reference values from an independent program: value iteration on a uniform log odds grid, with u spaced ≤ 0.03.
test.for([
  [`${RANGE}, ${ASYMMETRIC_COSTS}, prior: 0.2, looks: [0.2, 0.3, 1]`, 21.33923],
  [
    'control: { cost: 2*sqrt(u), range: 0.2 <= u <= 6 }, costs: { miss: 50, false_alarm: 80 }, prior: 0.5, looks: [0.05, 0.1, 0.4, 0.45]',
    3.53695,
  ],
  [
    'control: { cost: u^3 + 3*sin(3*u) + 3, range: 0.5 <= u <= 4 }, costs: { miss: 100, false_alarm: 100 }, prior: 0.4, look_every: 0.2, deadline: 0.8',
    23.41556,
  ],
  [
    'control: { cost: u^4, range: 1 <= u <= 4 }, costs: { time: 0.5, miss: 300, false_alarm: 40 }, prior: 0.2, deadline: 1',
    22.75513,
  ],
])('the minimum risk of %s', ([fields, risk]) => {
  expectRelativelyClose(solveWiener(fields).design.risk, risk, 5e-5);
});

test('the stopping-time distribution has the reported mean', () => {
  const { design } = solveWiener(RANGE, COSTS, 'deadline: 0.5');
  const distribution = getDesignDistribution(design, 0);
  expectRelativelyClose(
    integrateGauss((time) => 1 - distribution.cdf(time), 0, 0.5, 50),
    design.performance.h0.meanTime,
    2e-4,
  );
  expect(distribution.cdf(0.5, 'h1')).toBeCloseTo(design.performance.h0.errorProbability, 12);
});

test('the fixed-sample test uses its own best intensity', () => {
  const { fixed } = buildFullResults(solveWiener(LEVELS, COSTS, 'deadline: 0.5'), null);
  const solveAtLevel = (u) =>
    buildFullResults(solveWiener(`control: { cost: u^3, levels: [${u}] }`, COSTS, 'deadline: 0.5'), null);
  expectRelativelyClose(fixed.risk, Math.min(...[1, 2, 3, 4].map((u) => solveAtLevel(u).fixed.risk)), 1e-9);
  expect(fixed.time).toBeLessThanOrEqual(0.5);
  expect((fixed.time * fixed.u ** 2) / (fixed.u - 1) ** 2).toBeGreaterThan(0.5);
});

test('a narrow local minimum of the cost is found, though it does not minimize η', () => {
  const narrowMinimum = 'control: { cost: u^3 - 30*exp(-((u - 4.0123)/0.0005)^2), range: 0 < u <= 10 }';
  const { design } = solveWiener(narrowMinimum, COSTS, 'deadline: 0.5');
  expectRelativelyClose(design.plan.controlPolicy.getOptimalIntensity(0.2, 0), 4.0123, 1e-4);
});

test.for([
  ['a cost that grows no faster than the information', 'u^2 - u', 'u > 0', 'deadline: 0.5'],
  ['M not attained', 'u^2', 'u > 0', 'deadline: 2, look_every: 0.5'],
  ['M = 0 as u tends to infinity', 'u', 'u > 0', 'look_every: 0.5'],
  ['M = 0 at one u', '(u - 1)^2 - 1', '0 < u <= 5', 'deadline: 1'],
  ['M = 0 as u tends to 0', 'u^4 - 1', '0 < u <= 5', 'deadline: 1'],
])('%s has a solution', ([, cost, range, schedule]) => {
  const { design, control: signalControl } = solveWiener(
    `control: { cost: ${cost}, range: ${range} }`,
    COSTS,
    schedule,
  );
  expect(design.risk).toBeLessThan(0.999 * signalControl.scheduled.constant.risk);
  expectRelativelyClose(design.getValue(0), design.risk, 2e-4);
});

test.for([
  ['control: { cost: u^2 - 3, range: 0 < u <= 5 }, deadline: 1', /earns money/],
  ['control: { cost: u, range: u > 0 }, deadline: 1', /Information is free/],
  [`${LEVELS}, ${TARGETS}, deadline: 0.5`, /strongest allowed intensity, u = 4, .* allows them is 0\.695/],
  [`${LEVELS}, ${TARGETS}, looks: [1, 2], stop_early: h1`, /stop_early cannot be combined/],
  [`${LEVELS}, ${TARGETS}, looks: [1, 2], fastest_at: worst`, /fastest_at cannot be combined/],
])('%s is rejected with its cause', ([fields, message]) => {
  expect(() => solveWiener(fields)).toThrow(message);
});

test('one admissible intensity is solved as an uncontrolled signal, for any criterion', () => {
  const fields = `${TARGETS}, looks: [1, 2, 4], fastest_at: worst`;
  const singleLevel = solveWiener('control: { cost: u^3, range: u == 2 }', fields).design;
  expectRelativelyClose(
    singleLevel.performance.h0.meanTime,
    solveWiener('noise: 0.5', fields).design.performance.h0.meanTime,
    1e-6,
  );
});

test('too many looks fall back to the best constant intensity, which is not reported as Bayes', () => {
  const { design, control: signalControl } = solveWiener(LEVELS, TARGETS, 'deadline: 1, look_every: 0.001');
  expect([signalControl.scheduled.isConstantFallback, design.isBayes, design.plan.controlPolicy]).toEqual([
    true,
    false,
    undefined,
  ]);
});
