import { parse } from 'node:path';
import { Uri, window, workspace, type ExtensionContext, type QuickPickItem } from 'vscode';
import { prepareCompletion } from '../service/editing';
import { readSpecMetadata } from '../service/spec-metadata';
import { listExamples } from './bundled-files';
import { getDefaultDirectory } from './save';

interface SpecTemplate extends QuickPickItem {
  /** Default file name, without the extension. */
  name: string;
  text: string;
}

/** Creates a file: VS Code would name an untitled spec after its first line, and it has no directory for data files. */
export async function createSpecFile(context: ExtensionContext): Promise<Uri | undefined> {
  const template = await window.showQuickPick(listTemplates(context), {
    title: 'New Spec',
    placeHolder: 'Start from the test most like yours',
    matchOnDescription: true,
  });
  if (!template) return undefined;
  const defaultUri = await findUnusedUri(template.name);
  const spec = await window.showSaveDialog({ title: 'New Spec', defaultUri, filters: { Seqtest: ['seqtest'] } });
  if (spec) await workspace.fs.writeFile(spec, Buffer.from(template.text));
  return spec;
}

/** Returns the completion templates, and the top-level examples that need no data file. */
async function listTemplates(context: ExtensionContext): Promise<SpecTemplate[]> {
  const templates = prepareCompletion('', 0)
    .getItems()
    .filter(({ kind }) => kind === 'template')
    .map(({ label, text }) => ({ label, text, name: label.split(',')[0].toLowerCase().replace(/\W+/g, '-') }));
  const examples = (await listExamples(context))
    .filter(({ description, text }) => !description.includes('/') && !readSpecMetadata(text)?.dataFile)
    .map((example) => ({ ...example, name: parse(example.description).name }));
  return [...templates, ...examples];
}

async function findUnusedUri(name: string, suffix = 1): Promise<Uri> {
  const spec = Uri.joinPath(getDefaultDirectory(), `${name}${suffix > 1 ? `-${suffix}` : ''}.seqtest`);
  return workspace.fs.stat(spec).then(
    () => findUnusedUri(name, suffix + 1),
    () => spec,
  );
}
