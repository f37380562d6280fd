import { renderTableText } from '../../present/render/text';
import { evaluateWithRunner } from '../../service/evaluation';
import { buildResult } from '../../service/result';
import { simulateSpec } from '../../service/simulate';
import { EXIT_CODES, reportFailure, printLine, printDiagnostics, printJson } from '../output';
import { runWithProgress } from '../progress';
import { readSpecFile, type SpecOptions } from '../spec-file';

interface SimulateOptions extends SpecOptions {
  runs: number;
  seed: number;
  truth?: number;
  mtbf?: number;
  json?: boolean;
}

export function executeSimulate(file: string, options: SimulateOptions): number {
  const document = readSpecFile(file, options);
  const evaluation = runWithProgress(() => evaluateWithRunner(document, options.json ? 'full' : 'brief', null));
  const { solved } = evaluation;
  if (!options.json) printDiagnostics(file, evaluation);
  const isMtbf = options.mtbf !== undefined;
  if (isMtbf && solved?.spec.usesMtbf === false)
    return reportFailure('--mtbf needs a spec that gives mtbf. Use --truth.');
  const settings = { ...options, truth: options.mtbf ?? options.truth, isInSpecUnits: isMtbf };
  const resultOrError = solved && runWithProgress((onProgress) => simulateSpec(solved, { ...settings, onProgress }));
  const simulation = typeof resultOrError === 'string' ? null : resultOrError;
  if (options.json) printJson({ file, ...buildResult(evaluation), simulation: simulation?.results ?? null });
  else if (simulation) printLine(renderTableText(simulation.buildTable()));
  if (typeof resultOrError === 'string') return reportFailure(resultOrError);
  return simulation ? EXIT_CODES.ok : EXIT_CODES.badInput;
}
