import { requireSection } from '../../service/documents';
import { generateSweepCsv } from '../../service/sweep/csv';
import { EXIT_CODES, printDiagnostics } from '../output';
import { readSpecFile, type SpecOptions } from '../spec-file';

export async function executeSweep(file: string, options: SpecOptions): Promise<number> {
  const document = requireSection(readSpecFile(file, options), 'sweep');
  printDiagnostics(file, { document, diagnostics: document.diagnostics });
  if (!document.spec) return EXIT_CODES.badInput;
  for (const chunk of generateSweepCsv(document.spec)) {
    const writeError = await new Promise((resolve) => process.stdout.write(chunk, resolve));
    if (writeError) break;
  }
  return EXIT_CODES.ok;
}
