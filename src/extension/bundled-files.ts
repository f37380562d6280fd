// Lists and opens the examples and the manual, which are installed with the extension.
import { cp, readdir, readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { commands, Uri, window, type ExtensionContext, type QuickPickItem } from 'vscode';
import { readSpecMetadata } from '../service/spec-metadata';

interface BundledFile extends QuickPickItem {
  /** Path relative to examples/ or docs/, with forward slashes. */
  description: string;
  text: string;
}

/** Returns the directory of the user's copies. Edits to the installed examples would be lost at the next update. */
export function getExamplesDirectory(context: ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, `examples-${context.extension.packageJSON.version}`);
}

export async function listExamples(context: ExtensionContext): Promise<BundledFile[]> {
  const files = await readFiles(context.asAbsolutePath('examples'), '.seqtest');
  const getDepth = ({ description }: BundledFile): number => description.split('/').length;
  files.sort((left, right) => getDepth(left) - getDepth(right));
  return files.map((file) => ({ ...file, label: readSpecMetadata(file.text)?.title ?? file.label }));
}

/** Returns the URI of the user's copy of the example at `path`. Prompts for an example if `path` matches none. */
export async function pickExample(context: ExtensionContext, path: unknown): Promise<Uri | undefined> {
  const example = await pickFile(await listExamples(context), path, 'Open Example');
  if (!example) return undefined;
  const copyDirectory = getExamplesDirectory(context);
  await cp(context.asAbsolutePath('examples'), copyDirectory, { recursive: true, force: false });
  return Uri.file(join(copyDirectory, example.description));
}

/** Previews the page at `path` under docs/. If `path` matches none, prompts for a page, guides first. */
export async function openManual(context: ExtensionContext, path: unknown): Promise<void> {
  const directory = context.asAbsolutePath('docs');
  const files = await readFiles(directory, '.md');
  files.sort((left, right) => Number(right.description.includes('/')) - Number(left.description.includes('/')));
  const pages = files.map((file) => ({ ...file, label: /^# (.*)/m.exec(file.text)?.[1] ?? file.label }));
  const page = await pickFile(pages, path, 'Open Manual');
  if (page) await commands.executeCommand('markdown.showPreview', Uri.file(join(directory, page.description)));
}

/** Returns the files under `directory` that end in `extension`, sorted and labeled by their relative paths. */
async function readFiles(directory: string, extension: string): Promise<BundledFile[]> {
  const paths = (await readdir(directory, { recursive: true })).filter((path) => path.endsWith(extension));
  paths.sort((left, right) => left.localeCompare(right));
  const texts = await Promise.all(paths.map((path) => readFile(join(directory, path), 'utf8')));
  return paths.map((path, index) => ({ label: path, description: path.replaceAll(sep, '/'), text: texts[index] }));
}

async function pickFile(files: BundledFile[], path: unknown, title: string): Promise<BundledFile | undefined> {
  const match = files.find(({ description }) => description === path);
  return match ?? window.showQuickPick(files, { title, matchOnDescription: true });
}
