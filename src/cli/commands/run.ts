import { dirname } from 'node:path';
import { createDataOpener } from '../../node/data-access';
import { readStreamUntil } from '../../node/stream-source';
import { renderRunText } from '../../present/terminal';
import { evaluateSpec, type EvaluationContext } from '../../service/analyze';
import { requireSection, type SpecDocument } from '../../service/documents';
import { buildResult } from '../../service/result';
import { markDataFinal, runOnData } from '../../service/run';
import { EXIT_CODES, printLine, printDiagnostics, printJson } from '../output';
import { runWithProgress } from '../progress';
import { readSpecFile, type SpecOptions } from '../spec-file';

type RunOptions = SpecOptions & { json?: boolean; final?: boolean };

export async function executeRun(file: string, options: RunOptions): Promise<number> {
  const { data, json, final } = options;
  const original = requireSection(readSpecFile(file, options), 'data');
  const document = final ? markDataFinal(original) : original;
  const openData =
    data === '-' ? await readStandardInput(file, document) : createDataOpener(data === undefined ? dirname(file) : '.');
  const depth = json ? 'full' : 'brief';
  const evaluation = runWithProgress((progress) => evaluateSpec(document, depth, { openData, progress }));
  const { solved } = evaluation;
  if (json) printJson({ file, ...buildResult(evaluation) });
  else printDiagnostics(file, evaluation);
  if (!solved?.run) return EXIT_CODES.badInput;
  if (!json) printLine(renderRunText(solved));
  return EXIT_CODES[solved.run.result.verdict];
}

/** Reads standard input until a verdict, an error that more rows cannot resolve, or the end of the stream. */
async function readStandardInput(file: string, document: SpecDocument): Promise<EvaluationContext['openData']> {
  const solution = evaluateSpec(document, 'brief', { openData: null }).solved?.solution;
  if (!solution) return null;
  // Report errors in the spec itself before waiting for any row.
  const openNothing = (): string => 'Nothing was read.';
  if (runOnData(document, solution, openNothing).diagnostics[0].code !== 'data-file') return openNothing;
  let reportedCode = '';
  const data = await readStreamUntil(process.stdin, 'standard input', (partialData) => {
    const { run, diagnostics, pending } = runOnData(document, solution, () => partialData);
    const [diagnostic] = diagnostics;
    if (pending && !/^data-(empty|column)$/.test(diagnostic.code) && diagnostic.code !== reportedCode) {
      reportedCode = diagnostic.code;
      const message = `Waiting for more rows. ${diagnostic.message}`;
      printDiagnostics(file, { document, diagnostics: [{ ...diagnostic, severity: 'information', message }] });
    }
    return run ? run.result.verdict !== 'continue' : !pending;
  });
  return () => data;
}
