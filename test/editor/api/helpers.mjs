import { commands, languages, Uri, window, workspace } from 'vscode';
import { waitUntil } from '../wait-until.mjs';

export const toWorkspaceUri = (name) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
export const writeText = (uri, text) => workspace.fs.writeFile(uri, Buffer.from(text));
export const readText = async (uri) => Buffer.from(await workspace.fs.readFile(uri)).toString();

export async function openSpec(uri, text) {
  await writeText(uri, text);
  return (await window.showTextDocument(uri, { preview: false })).document;
}

export async function openUntitled(content) {
  return (await window.showTextDocument(await workspace.openTextDocument({ language: 'seqtest', content }))).document;
}

export function waitForDiagnostic({ uri }, predicate) {
  return waitUntil(() => languages.getDiagnostics(uri).find(predicate));
}

/** Waits for a hover on the `model` key that matches `pattern`, and returns its Markdown. */
export function waitForHover(spec, pattern) {
  const position = spec.positionAt(spec.getText().search(/^model/m) + 2);
  return waitUntil(async () => {
    const hovers = await commands.executeCommand('vscode.executeHoverProvider', spec.uri, position);
    return hovers.flatMap(({ contents }) => contents).find(({ value }) => pattern.test(value));
  });
}

export function findPanelTabs(name) {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ label }) => label === `Result: ${name}`);
}
