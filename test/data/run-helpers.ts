import { solveProblem } from '../../src/core/index';
import { runOnData } from '../../src/service/run';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import type { DataSource } from '../../src/data/request';
import { createDataSource } from './read-helpers';

const TARGETS = 'targets: { false_alarm: 5%, miss: 10% }\n';
export const PER_MINUTE_SPEC = `model: poisson\ntime_unit: minutes\nrates: { h0: 2, h1: 4 }\n${TARGETS}`;
export const DAILY_SPEC = PER_MINUTE_SPEC.replace('minutes', 'days');
export const MTBF_SPEC = `model: poisson\ntime_unit: hours\nmtbf: { h0: 3000, h1: 1000 }\n${TARGETS}`;
export const HOURLY_SPEC = `model: poisson\ntime_unit: hours\nrates: { h0: 1, h1: 3 }\n${TARGETS}`;
export const LEVEL_SPEC = `model: wiener\ntime_unit: minutes\ndrift: { h0: 20, h1: 21 }\nnoise: 2\n${TARGETS}`;
export const DRIFT_SPEC = `model: wiener\ntime_unit: minutes\ndrift: { h0: 0, h1: 0.5 }\nnoise: 1\n${TARGETS}`;

/** Converts rows separated by ` / ` to the text of a file. */
export const toCsv = (rows: string) => `${rows.replaceAll(' / ', '\n')}\n`;

export function runSpecOnFile(text: string, file: string | DataSource) {
  const document = readSpec(text);
  if (!document.spec) throw new Error(`${text}\n${document.diagnostics[0].message}`);
  const result = runOnData(document, solveProblem(document.spec.problem), () =>
    typeof file === 'string' ? createDataSource(toCsv(file)) : file,
  );
  const error = result.diagnostics.find(({ severity }) => severity === 'error');
  const { verdict, time, observed } = result.run?.result ?? {};
  return {
    ...result,
    error,
    /** The error code, or the verdict with its time and observed total. */
    resultText: error?.code ?? `${verdict} at ${Number(time?.toPrecision(6))} with ${Number(observed?.toPrecision(6))}`,
    /** The spec after each quick fix. */
    fixedSpecs: error?.fixes.map(({ edits }) => applyEdits(text, edits)) ?? [],
  };
}

/** Returns `spec` with a data section. `keys` holds its entries, separated by semicolons. */
export const addDataSection = (spec: string, keys: string) =>
  `${spec}data:\n  file: data.csv\n  ${keys.replaceAll('; ', '\n  ')}\n`;
