import { readFileSync } from 'node:fs';
import { solveProblem } from '../../src/core/index';
import { formatDuration, timeExp, printHeader, printRow, seqtest, formatGoalStatus, timeWarm } from './measure';
import { DESIGNS, parseProblem, buildDataSpec } from './workloads';

const MAX_EXPS_PER_ROW = 160;

/** Compares workloads that have no peer with a budget, in milliseconds or in `Math.exp` calls. */
export function benchmarkBudgets() {
  const expMs = timeExp();
  printHeader('Against a budget', 'work', 'Seqtest', 'budget', '');
  const printTimeRow = (label: string, timeMs: number, budget: number) =>
    printRow(label, formatDuration(timeMs), formatDuration(budget), formatGoalStatus(timeMs <= budget));
  const printExpRow = (label: string, timeMs: number, budget: number) =>
    printRow(
      label,
      `${formatDuration(timeMs)}, ${Math.round(timeMs / expMs)} exps`,
      `${budget} exps`,
      formatGoalStatus(timeMs <= budget * expMs),
    );

  for (const kind of ['counts', 'timestamps', 'counts with where and clock'] as const) {
    const spec = buildDataSpec(kind, 1e6);
    printExpRow(`a row of ${kind}, among a million`, timeWarm(() => seqtest.solve(spec)) / 1e6, MAX_EXPS_PER_ROW);
  }
  const quartic = parseProblem('model: wiener\ncontrol: { cost: 0.02*u^4 - 0.1*u^3 + 0.5*u^2 + 0.3*u, range: u != 0 }');
  printExpRow(
    'a design with a quartic cost of control',
    timeWarm(() => solveProblem(quartic)),
    20_000,
  );
  const cases = JSON.parse(readFileSync('test/cases/wiener.json', 'utf8'));
  printTimeRow(
    'the slowest Wiener reference case',
    Math.max(...cases.map(({ spec }) => timeWarm(() => seqtest.solve(spec), 30))),
    50,
  );
  for (const [name, typical] of DESIGNS.filter(([name]) => /^(Poisson|Wiener) deadline/.test(name))) {
    const problem = parseProblem(typical);
    printTimeRow(
      name.replace(/ \(.*/, ''),
      timeWarm(() => solveProblem(problem)),
      problem.targets ? 1000 : 100,
    );
  }
}
