// Separate from the data reader, so that a command does not load it for a spec without data.
import { buildBriefResults, buildFullResults, solveProblem, type Solution } from '../core/index';
import type { SolvedSpec } from '../present/solved-spec';
import type { Diagnostic } from '../spec/diagnostic';
import type { SpecDocument } from '../spec/spec';
import { collectSolutionDiagnostics } from './diagnostics/solution';
import { toUnsolvableDiagnostic } from './diagnostics/unsolvable';
import type { AnalysisDepth } from './job';

export interface SpecEvaluation {
  document: SpecDocument;
  diagnostics: Diagnostic[];
  /** Null if any diagnostic is an error. */
  solved: SolvedSpec | null;
}

type DataRunner = (solution: Solution) => { run: SolvedSpec['run']; diagnostics: Diagnostic[] };

/** Solves a parsed spec. If `runData` is null, the `data` section is ignored. */
export function evaluateWithRunner(
  document: SpecDocument,
  depth: AnalysisDepth,
  runData: DataRunner | null,
): SpecEvaluation {
  const { spec } = document;
  const diagnostics = [...document.diagnostics];
  if (!spec) return { document, diagnostics, solved: null };
  try {
    const solution = solveProblem(spec.problem);
    diagnostics.push(...collectSolutionDiagnostics({ document, spec, solution }));
    const dataOutcome = spec.data && runData?.(solution);
    diagnostics.push(...(dataOutcome?.diagnostics ?? []));
    if (diagnostics.some(({ severity }) => severity === 'error')) return { document, diagnostics, solved: null };
    const results = depth === 'full' ? buildFullResults(solution, spec.whatIf) : buildBriefResults(solution);
    return { document, diagnostics, solved: { spec, solution, results, run: dataOutcome?.run ?? null, diagnostics } };
  } catch (error) {
    return { document, diagnostics: [...diagnostics, toUnsolvableDiagnostic(document, error)], solved: null };
  }
}
