import { EXIT_CODES, printDiagnostics } from '../output';
import { evaluateFile, expandPatterns, type SpecOptions } from '../spec-file';

export async function executeCheck(patterns: string[], options: SpecOptions): Promise<number> {
  let exitCode: number = EXIT_CODES.ok;
  for (const file of expandPatterns(patterns)) {
    const evaluation = await evaluateFile(file, options, 'brief');
    printDiagnostics(file, evaluation, process.stdout);
    if (!evaluation.solved) exitCode = EXIT_CODES.badInput;
  }
  return exitCode;
}
