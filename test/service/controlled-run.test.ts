import { expect, test } from 'vitest';
import { Random } from '../../src/numerics/random';
import { applyEdits } from '../../src/spec/diagnostic';
import { solveSpecText } from '../present/support';

const buildSpec = (schedule, intensity = ', intensity: u') => `model: wiener
drift: { h0: 1, h1: 3 }
noise: 2
control: { cost: u^3, levels: [1, 2, 3, 4] }
costs: { miss: 100, false_alarm: 100 }
prior: 0.5
${schedule}
data: { file: rows.csv, values: dx, exposure: 0.1${intensity} }
`;
const [LOOKS, CONTINUOUS] = ['deadline: 0.5\nlook_every: 0.1', 'deadline: 0.5'];
const toCsv = (rows) => `dx,u\n${rows.map((row) => row.join(',')).join('\n')}\n`;
const computeLlrIncrement = ([dx, u]) => 0.5 * u * (dx - 2 * u * 0.1);
const getWarnings = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'warning');
const getWarningCodes = (solved) => getWarnings(solved).map(({ code }) => code);

test('each row is weighted by its intensity, and the plan gives the next intensity', () => {
  const { run, results, ...rest } = solveSpecText(buildSpec(LOOKS), toCsv([[1.6, 3]]));
  const { cuts, u } = results.control.plan[1];
  expect(run.result.observed).toBeCloseTo(1.5, 12);
  expect(run.result.posterior).toBeCloseTo(1 / (1 + Math.exp(-1.5)), 12);
  expect(run.result.nextIntensity).toBe(u[cuts.filter((cut) => cut <= 1.5).length]);
  expect(run.result.nextIntensity).toBeLessThan(results.control.u);
  expect(getWarningCodes(rest)).toEqual([]);
});

test('rows at unplanned intensities count in full, with a warning', () => {
  const rows = [
    [0.9, 1],
    [2.5, 4],
  ];
  const solved = solveSpecText(buildSpec(LOOKS), toCsv(rows));
  expect(solved.run.result).toMatchObject({ verdict: 'h1', nextIntensity: null });
  expect(solved.run.result.observed).toBeCloseTo(computeLlrIncrement(rows[0]) + computeLlrIncrement(rows[1]), 12);
  expect(getWarningCodes(solved)).toEqual(['other-intensity']);
});

test('without an intensity column, a warning reports the assumed intensity', () => {
  expect(getWarningCodes(solveSpecText(buildSpec(LOOKS, ''), toCsv([[0.6, 3]])))).toEqual(['assumed-intensity']);
});

const buildUnevenSpec = (schedule, keys = '') => buildSpec(schedule).replace('exposure: 0.1', `exposure: dt${keys}`);

/** Simulates rows of these `durations` at the plan's intensities, until the log likelihood ratio crosses a limit. */
function simulateRun({ controlPolicy }, durations, looks, drift, random) {
  const rows: number[][] = [];
  let [time, llr, u] = [0, 0, controlPolicy.getIntensity(0, 0)];
  for (const dt of durations) {
    const dx = drift * u * dt + 2 * Math.sqrt(dt) * random.drawNormal();
    rows.push([dx, u, dt]);
    [time, llr] = [time + dt, llr + 0.5 * u * (dx - 2 * u * dt)];
    const look = looks.find((each) => Math.abs(each.time - time) < 1e-9);
    if (look && (llr >= look.h1 || llr <= look.h0)) return { rows, decidesH1: llr >= look.h1 };
    if (look) u = controlPolicy.getIntensity(time, llr);
  }
  throw new Error(`No limit was crossed: rowCount=${rows.length}, llr=${llr}.`);
}
const toUnevenCsv = (rows) => `dx,u,dt\n${rows.map((row) => row.join(',')).join('\n')}\n`;

test.for([
  ['rows of a continuous-time plan', CONTINUOUS, '', [0.13, 0.08, 0.12, 0.1, 0.09]],
  ['delayed looks', LOOKS, '', [0.12, 0.1, 0.1, 0.09, 0.11]],
  ['a look at every row', LOOKS, ', looks: rows', Array(20).fill(0.025)],
  ['a test that is ended early', LOOKS, ', final: true', [0.1, 0.1, 0.05]],
] as const)(
  "%s: the false alarm probability is within the plan's and matches simulation",
  ([, schedule, keys, durations]) => {
    const text = buildUnevenSpec(schedule, keys);
    const { plan, performance } = solveSpecText(buildSpec(schedule), toCsv([[0.5, 3]])).solution.design;
    let time = 0;
    const neutralRows = durations.map((dt) => {
      const u = plan.controlPolicy.getIntensity(time, 0);
      time += dt;
      return [2 * u * dt, u, dt];
    });
    const { looks, batches } = solveSpecText(text, toUnevenCsv(neutralRows)).run.result;
    const [random, runCount, reported] = [new Random(3), 40_000, batches.h0.errorProbability];
    let falseAlarmCount = 0;
    for (let run = 0; run < runCount; run++)
      falseAlarmCount += Number(simulateRun(plan, durations, looks, 1, random).decidesH1);
    expect(reported).toBeLessThanOrEqual(performance.h0.errorProbability);
    expect(reported).toBeGreaterThan(0.999 * performance.h0.errorProbability);
    expect(Math.abs(falseAlarmCount / runCount - reported)).toBeLessThan(3.5 * Math.sqrt(reported / runCount));
  },
);

test('rows of a continuous-time plan have a fix that designs for those looks', () => {
  const text = buildSpec(CONTINUOUS);
  const { controlPolicy } = solveSpecText(text, toCsv([[0.5, 3]])).solution.design.plan;
  const { diagnostics } = solveSpecText(text, toCsv([[0.5, controlPolicy.getIntensity(0, 0)]]));
  const { fixes } = diagnostics.find(({ code }) => code === 'batched-data');
  expect(solveSpecText(applyEdits(text, fixes[0].edits), toCsv([[0.5, 3]])).results.risk).toBeCloseTo(24.2699, 4);
});

test('a confidence bound has its nominal coverage in simulated runs of the plan', () => {
  const durations = Array(5).fill(0.1);
  const { plan } = solveSpecText(buildSpec(LOOKS), toCsv([[0.5, 3]])).solution.design;
  const { times, lower, upper } = plan.boundary;
  const looks = times.map((time, look) => ({ time, h0: lower[look], h1: upper[look] }));
  const random = new Random(5);
  const observedRun = simulateRun(plan, durations, looks, 2.5, random);
  const { estimate } = solveSpecText(buildUnevenSpec(LOOKS), toUnevenCsv(observedRun.rows)).run.result;
  const sumRows = (rows, term) => rows.reduce((total, row) => total + term(row), 0);
  expect(estimate.plain).toBeCloseTo(
    sumRows(observedRun.rows, ([dx, u]) => u * dx) / sumRows(observedRun.rows, ([, u, dt]) => u * u * dt),
  );
  const computeStagewiseRank = ({ rows, decidesH1 }) =>
    (decidesH1 ? 1000 : -1000) * (durations.length - rows.length) + sumRows(rows, computeLlrIncrement);
  const runCount = 20_000;
  let exceedanceCount = 0;
  for (let run = 0; run < runCount; run++)
    exceedanceCount += Number(
      computeStagewiseRank(simulateRun(plan, durations, looks, estimate.bound.lower, random)) >=
        computeStagewiseRank(observedRun),
    );
  expect(Math.abs(exceedanceCount / runCount - 0.05)).toBeLessThan(3.5 * Math.sqrt(0.05 / runCount));
});
