import { posix } from 'node:path';
import { ProgressLocation, Uri, window, workspace } from 'vscode';
import { JobRunner, type JobHost } from '../node/runner';
import type { Job, Jobs, ParamOverrides } from '../service/job';
import { isGeneratedReport } from '../service/report';
import { applyOverrides } from '../service/spec-metadata';
import type { DataFileManager } from './data-files';
import { readSpecText } from './spec-watcher';
import { promptForSaveUri, saveFiles } from './save';
import { toUri, getFileName } from './spec-documents';

const FORMATS = [
  { label: 'HTML', extension: 'html', detail: 'One file with its charts, which needs no network and prints well' },
  { label: 'Markdown', extension: 'md', detail: 'For a repository or a wiki, with its charts in files beside it' },
];

/** Writes a report of `spec` with `overrides` applied. Prompts for the target unless `destination` is a URI. */
export async function exportReport(
  spec: Uri,
  overrides: ParamOverrides,
  dataFiles: DataFileManager,
  destination: unknown,
): Promise<void> {
  const target = toUri(destination) ?? (await promptForTarget(spec));
  if (!target) return;
  const format = /\.(md|markdown)$/i.test(target.path) ? 'markdown' : 'html';
  const { name } = posix.parse(target.path);
  const text = applyOverrides(await readSpecText(spec), overrides);
  const resolveData: JobHost['resolveData'] = (file) => dataFiles.resolve(spec, file);
  const report = await runWithProgress({ kind: 'report', format, name, text }, { resolveData });
  if (report === null) return;
  if (typeof report === 'string') throw new Error(`No report was written. ${report}`);
  const charts = report.files.map((chart) => ({ ...chart, target: Uri.joinPath(target, '..', chart.name) }));
  for (const chart of charts) await assertReplaceable(chart.target);
  const files = [{ target, ...report }, ...charts].map((file) => ({ ...file, content: Buffer.from(file.content) }));
  await saveFiles(files, spec);
}

/** Throws if `chart` is a non-empty file that no report wrote. The save dialog confirms only the report's own file. */
async function assertReplaceable(chart: Uri): Promise<void> {
  const existing = await workspace.fs.readFile(chart).then(undefined, () => null);
  if (existing?.length && !isGeneratedReport(Buffer.from(existing).toString())) {
    throw new Error(`${getFileName(chart)} exists, and is no chart of an earlier report. Choose another name.`);
  }
}

async function promptForTarget(spec: Uri): Promise<Uri | undefined> {
  const format = await window.showQuickPick(FORMATS, { title: 'Export Report', placeHolder: 'Choose a format' });
  return format && promptForSaveUri(spec, '', format);
}

function runWithProgress(job: Job<'report'>, host: JobHost): Thenable<Jobs['report']['output'] | null> {
  const options = { location: ProgressLocation.Notification, title: 'Writing the report', cancellable: true };
  return window.withProgress(options, (_progress, token) => {
    const runner = new JobRunner();
    token.onCancellationRequested(() => runner.cancel());
    return runner.run(job, host).finally(() => runner.dispose());
  });
}
