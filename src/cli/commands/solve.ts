import { sanitizeLine } from '../../present/render/sanitize';
import { renderSolutionText } from '../../present/terminal';
import { buildResult } from '../../service/result';
import { EXIT_CODES, printLine, printDiagnostics, printJson } from '../output';
import { evaluateFile, expandPatterns, type SpecOptions } from '../spec-file';

export async function executeSolve(patterns: string[], options: SpecOptions & { json?: boolean }): Promise<number> {
  const files = expandPatterns(patterns);
  let exitCode: number = EXIT_CODES.ok;
  for (const [index, file] of files.entries()) {
    const evaluation = await evaluateFile(file, options, 'full');
    if (!evaluation.solved) exitCode = EXIT_CODES.badInput;
    if (options.json) {
      printJson({ file, ...buildResult(evaluation) });
      continue;
    }
    if (files.length > 1) printLine(`${index > 0 ? '\n' : ''}== ${sanitizeLine(file)}`);
    printDiagnostics(file, evaluation);
    if (evaluation.solved) printLine(renderSolutionText(evaluation.solved));
  }
  return exitCode;
}
