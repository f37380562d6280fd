import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

export const CLI_PATH = 'dist/cli.js';
/** The bundled library, as published. */
export const seqtest = createRequire(__filename)(resolve('dist/library.js'));

/** Stores results, to prevent dead-code elimination of the measured work. */
export const sink = { value: undefined as unknown };

export function computeMedian(samples: number[]) {
  return samples.toSorted((left, right) => left - right)[samples.length >> 1];
}

function timeWallClock(task: () => unknown) {
  const start = performance.now();
  sink.value = task();
  return performance.now() - start;
}

/** Returns the smaller of the wall-clock and CPU milliseconds of `task`, which discounts load from other processes. */
export function timeCall(task: () => unknown) {
  const before = process.cpuUsage();
  const wallMs = timeWallClock(task);
  const { user, system } = process.cpuUsage(before);
  return Math.min(wallMs, (user + system) / 1000);
}

/** Returns the median milliseconds per call over `budgetMs` of calls, after a warm-up of the same length. */
export function timeWarm(task: () => unknown, budgetMs = 300) {
  const collectSamples = () => {
    const samples = [];
    for (const start = performance.now(); samples.length === 0 || performance.now() - start < budgetMs;)
      samples.push(timeCall(task));
    return samples;
  };
  collectSamples();
  return computeMedian(collectSamples());
}

/** Returns the milliseconds per iteration of `loop(steps)`. */
export function timePerStep(loop: (steps: number) => unknown, steps: number) {
  return timeWarm(() => loop(steps)) / steps;
}

/** Returns the milliseconds per `Math.exp` in a tight loop, the unit that makes goals comparable between machines. */
export function timeExp() {
  return timePerStep((steps) => {
    let sum = 0;
    for (let step = 0; step < steps; step++) sum += Math.exp(-step * 1e-4);
    return sum;
  }, 100_000);
}

/** Returns the median wall-clock milliseconds of a process, with its output discarded. Throws on other exit codes. */
export function timeProcess(command: string, args: string[], runs: number, successCodes = [0]) {
  const runOnce = () => {
    const { status, stderr } = spawnSync(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    if (!successCodes.includes(status!))
      throw new Error(`${command} ${args.join(' ')} exited with ${status}: ${stderr}`);
  };
  return computeMedian(Array.from({ length: runs }, () => timeWallClock(runOnce)));
}

/** Returns the stdout of `command`, or null if it is not installed or fails. */
export function captureOutput(command: string, ...args: string[]) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout : null;
}

export function formatDuration(milliseconds: number) {
  const [scale, unit] =
    milliseconds < 1e-3 ? [1e6, 'ns'] : milliseconds < 1 ? [1e3, 'µs'] : milliseconds < 1e3 ? [1, 'ms'] : [1e-3, 's'];
  return `${Number((milliseconds * scale).toPrecision(3))} ${unit}`;
}

export const isError = ({ severity }) => severity === 'error';
export const formatGoalStatus = (isMet: boolean) => (isMet ? 'met' : '**missed**');

export function printHeader(title: string, ...columns: string[]) {
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}

export function printRow(...cells: string[]) {
  console.log(`| ${cells.join(' | ')} |`);
}
