import type { DataOpener } from '../data/request';
import { buildSections, buildSummary } from '../present/summarize';
import type { SpecDocument } from '../spec/spec';
import { evaluateWithRunner, type SpecEvaluation } from './evaluation';
import type { SpecAnalysis, AnalysisDepth, ProgressCallback } from './job';
import { runOnData } from './run';

export interface EvaluationContext {
  /** If null, the spec's `data` section is ignored. */
  openData: DataOpener | null;
  progress?: ProgressCallback;
}

/** Solves a parsed spec, and runs the test on its data. */
export function evaluateSpec(document: SpecDocument, depth: AnalysisDepth, context: EvaluationContext): SpecEvaluation {
  const { openData, progress } = context;
  if (!openData) return evaluateWithRunner(document, depth, null);
  return evaluateWithRunner(document, depth, (solution) => runOnData(document, solution, openData, progress));
}

/** Returns the diagnostics and the summary that an editor displays. */
export function analyzeSpec(document: SpecDocument, depth: AnalysisDepth, context: EvaluationContext): SpecAnalysis {
  const { diagnostics, solved } = evaluateSpec(document, depth, context);
  return { diagnostics, summary: solved && buildSummary(solved, depth === 'full' ? buildSections(solved) : []) };
}

export function getFirstErrorMessage({ diagnostics }: Pick<SpecEvaluation, 'diagnostics'>): string {
  return diagnostics.find(({ severity }) => severity === 'error')?.message ?? '';
}
