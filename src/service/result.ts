import type { Results, ModelName, RunResult } from '../core/index';
import type { DataFileInfo } from '../data/data-run';
import { findPartitionPoint } from '../numerics/binary-search';
import type { Severity } from '../spec/diagnostic';
import type { SpecEvaluation } from './evaluation';

export interface LocatedDiagnostic {
  code: string;
  severity: Severity;
  message: string;
  /** 1-based, as is `column`. */
  line: number;
  column: number;
}

/** The result that docs/results.md describes. If there is an error, all fields after `diagnostics` are null. */
export type Result = {
  version: 1;
  approximate: string[];
  diagnostics: LocatedDiagnostic[];
  title: string | null;
  model: ModelName | null;
  run: (RunResult & Pick<DataFileInfo, 'units' | 'clockTime' | 'date'>) | null;
} & { [Field in Exclude<keyof Results, 'approximate'>]: Results[Field] | null };

// prettier-ignore
const NULL_RESULTS = {
  regime: null, prior: null, risk: null, costs: null, thresholds: null, regions: null, lines: null, h1Side: null,
  boundaries: null, eventPlan: null, h0: null, h1: null, decision: null, decisions: null, control: null, minimax: null,
  openEnded: null, fixed: null, worst: null, whatIf: null,
};

export function buildResult(evaluation: SpecEvaluation): Result {
  const { solved } = evaluation;
  const run = solved?.run;
  const result: Result = {
    version: 1,
    approximate: [],
    diagnostics: locateDiagnostics(evaluation),
    title: solved?.spec.title ?? null,
    model: solved?.spec.problem.model ?? null,
    ...(solved?.results ?? NULL_RESULTS),
    run: run ? { ...run.result, units: run.file.units, clockTime: run.file.clockTime, date: run.file.date } : null,
  };
  if (result.run?.batches?.approximate) result.approximate = [...result.approximate, 'run.batches'];
  // The JSON round trip turns infinities into null, so that the library and the CLI return identical results.
  return JSON.parse(JSON.stringify(result)) as Result;
}

export function locateDiagnostics(evaluation: Pick<SpecEvaluation, 'document' | 'diagnostics'>): LocatedDiagnostic[] {
  const { document, diagnostics } = evaluation;
  if (diagnostics.length === 0) return [];
  const lineStarts = [0, ...document.text.matchAll(/\r\n?|\n/g).map((match) => match.index + match[0].length)];
  return diagnostics.map(({ code, severity, message, start }) => {
    const line = findPartitionPoint(lineStarts, (lineStart) => lineStart <= start);
    return { code, severity, message, line, column: start - lineStarts[line - 1] + 1 };
  });
}
