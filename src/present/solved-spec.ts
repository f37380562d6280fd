import type { Results, Solution } from '../core/index';
import type { DataRun } from '../data/data-run';
import type { Diagnostic } from '../spec/diagnostic';
import type { Spec } from '../spec/spec';

export interface SolvedSpec {
  spec: Spec;
  solution: Solution;
  results: Results;
  run: DataRun | null;
  diagnostics: readonly Diagnostic[];
}
