import { solveProblem } from '../../src/core/solve/solve';
import { readSpec } from '../../src/spec/read';

/** Solves a one-line spec, given without its outer braces. */
export function solveSpec(fields: string) {
  const { spec, diagnostics } = readSpec(`{ ${fields} }`);
  if (!spec) throw new Error(diagnostics[0].message);
  return solveProblem(spec.problem);
}
