import { join } from 'node:path';
import { measureServerLatency } from './latency';
import { CLI_PATH, formatDuration, isError, printHeader, printRow, seqtest, timeProcess, timeWarm } from './measure';
import {
  filterCases,
  DESIGNS,
  tempDirectory,
  mapSizes,
  REPORT_SPECS,
  buildDataCases,
  writeTempFile,
  SIMULATION_SPECS,
  buildSweepSpec,
} from './workloads';

/** Each method runs one feature through an interface, and returns the milliseconds taken. */
interface FeatureTimers {
  solve(spec: string): number;
  run(spec: string): number;
  simulate(spec: string, runs: number): number;
  sweep(spec: string): number;
  report(spec: string): number;
}

function timeEveryFeature(title: string, timers: FeatureTimers) {
  printHeader(title, 'work', 'usual', '10× the size');
  const rows: [name: string, measure: () => number[]][] = [
    ...DESIGNS.map(([name, ...specs]) => [name, () => specs.map(timers.solve)]),
    ...buildDataCases().map(([name, ...specs]) => [name, () => specs.map(timers.run)]),
    ...Object.entries(SIMULATION_SPECS).map(([model, spec]) => [
      `Simulate, ${model} (1e5 and 1e6 runs, twice)`,
      () => mapSizes((size) => timers.simulate(spec, 1e5 * size)),
    ]),
    ['Sweep (1e4 and 1e5 points)', () => mapSizes((size) => timers.sweep(buildSweepSpec(1e4 * size)))],
    ['Report (15 and 150 looks)', () => REPORT_SPECS.map(timers.report)],
  ];
  for (const [name, measure] of filterCases(rows)) printRow(name, ...measure().map(formatDuration));
}

/** Throws on an error diagnostic, which would otherwise be timed as a fast solve. */
function solveOrThrow(spec: string) {
  const error = seqtest.solve(spec).diagnostics.find(isError);
  if (error) throw new Error(`${error.message}\n${spec}`);
}

export function benchmarkLibrary() {
  const timeSolve = (spec: string) => timeWarm(() => solveOrThrow(spec));
  timeEveryFeature('The library, warm', {
    solve: timeSolve,
    run: timeSolve,
    simulate: (spec, runs) => timeWarm(() => seqtest.simulate(spec, { runs, seed: 1 })),
    sweep: (spec) => timeWarm(() => [...seqtest.sweep(spec)]),
    report: (spec) => timeWarm(() => seqtest.report(spec)),
  });
}

export function benchmarkCli() {
  const timeCommand = (command: string, spec: string, ...options: string[]) =>
    timeProcess(
      process.execPath,
      [CLI_PATH, command, writeTempFile(spec), ...options],
      3,
      command === 'run' ? [0, 3, 4] : [0],
    );
  timeEveryFeature('The command line, start-up included', {
    solve: (spec) => timeCommand('solve', spec, '--json'),
    run: (spec) => timeCommand('run', spec),
    simulate: (spec, runs) => timeCommand('simulate', spec, '--runs', String(runs)),
    sweep: (spec) => timeCommand('sweep', spec),
    report: (spec) => timeCommand('report', spec, '--out', join(tempDirectory, 'report.html')),
  });
}

export async function benchmarkServer() {
  const columns = ['first diagnostics', 'after an edit', 'after an edit, 10× the size', 'hover', 'completion'];
  printHeader('The language server', 'work', ...columns);
  for (const [name, typicalSpec, largeSpec] of filterCases([...DESIGNS, ...buildDataCases()])) {
    const typical = await measureServerLatency(typicalSpec, 1);
    const large = await measureServerLatency(largeSpec, 1);
    const times = [
      typical.spawnToDiagnosticsMs,
      typical.changeToDiagnosticsMs,
      large.changeToDiagnosticsMs,
      typical.hoverMs,
      typical.completionMs,
    ];
    printRow(name, ...times.map(formatDuration));
  }
}
