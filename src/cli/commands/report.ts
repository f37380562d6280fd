import { readFile, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { resolveDataPath } from '../../node/data-access';
import { writeFileAtomically } from '../../node/write-file';
import { isGeneratedReport, renderReport } from '../../service/report';
import { applyOverrides } from '../../service/spec-metadata';
import { EXIT_CODES, reportFailure, printDiagnostics } from '../output';
import { runWithProgress } from '../progress';
import { evaluateFile, type SpecOptions } from '../spec-file';

type ReportOptions = SpecOptions & { out: string; force?: boolean };

/** A larger file cannot be a report, so it is not read. */
const MAX_REPORT_BYTES = 2 ** 28;

export async function executeReport(file: string, options: ReportOptions): Promise<number> {
  const evaluation = await evaluateFile(file, options, 'full');
  const { solved, document } = evaluation;
  printDiagnostics(file, evaluation);
  if (!solved) return EXIT_CODES.badInput;
  const { dir, name, ext } = parse(options.out);
  const format = ext.toLowerCase() === '.md' ? 'markdown' : 'html';
  const specText = applyOverrides(document.text, options.param ?? {});
  const { content, files } = runWithProgress((progress) => renderReport(solved, specText, { format, name }, progress));
  const assets = files.map((asset) => ({ ...asset, path: join(dir, asset.name) }));
  const outputs = [{ path: options.out, content }, ...assets];
  const { data } = solved.spec;
  const inputs = data ? [file, resolveDataPath(file, data.file).path] : [file];
  try {
    if (!options.force) for (const { path } of outputs) await checkReplaceable(path);
    for (const output of outputs) await writeFileAtomically(output.path, output.content, inputs);
    return EXIT_CODES.ok;
  } catch (error) {
    return reportFailure((error as Error).message);
  }
}

async function checkReplaceable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => null);
  if (!existing?.isFile()) return;
  const hint = 'Choose another name, or add --force to replace it.';
  if ((existing.mode & 0o200) === 0) throw new Error(`${path} is read-only. ${hint}`);
  const isReplaceable =
    existing.size === 0 || (existing.size <= MAX_REPORT_BYTES && isGeneratedReport(await readFile(path, 'utf8')));
  if (!isReplaceable) throw new Error(`${path} exists, and is not an earlier report. ${hint}`);
}
