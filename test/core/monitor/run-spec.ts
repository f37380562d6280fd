import { solveProblem } from '../../../src/core/solve/solve';
import { runOnData } from '../../../src/service/run';
import { readSpec } from '../../../src/spec/read';
import { createDataSource } from '../../data/read-helpers';

export const COUNTS = 'model: poisson\nrates: { h0: 1, h1: 3 }\ntargets: { false_alarm: 0.01, miss: 0.05 }\n';
export const SIGNAL = 'model: wiener\nnoise: 1\ntargets: { false_alarm: 0.05, miss: 0.05 }\n';

/** Runs a spec, whose `data` section gets these keys, on a file with these lines. */
export function runSpec(spec: string, dataKeys: string, lines: (string | number)[]) {
  const document = readSpec(`${spec}data: { file: data.csv, ${dataKeys} }\n`);
  if (!document.spec) throw new Error(document.diagnostics[0].message);
  const solution = solveProblem(document.spec.problem);
  const { run, diagnostics } = runOnData(document, solution, () => createDataSource(`${lines.join('\n')}\n`));
  return { document, solution, design: solution.design!, run: run!, result: run?.result, diagnostics };
}
