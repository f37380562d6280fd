import { LSPErrorCodes, ResponseError, type TextDocumentIdentifier } from 'vscode-languageserver/node';
import type { Connection, Location, ServerCapabilities, TextDocumentPositionParams } from 'vscode-languageserver/node';
import { openData } from '../node/data-access';
import * as editing from '../service/editing';
import { filterCompletions } from './completion-filter';
import {
  toCodeActions,
  toCompletionItems,
  toDocumentSymbol,
  toLspRange,
  toMarkupContent,
  toWorkspaceEdit,
} from './convert';
import type { OpenSpec } from './open-spec';

const SOLVE_COMMAND = 'seqtest.solve';

interface ClientFeatures {
  supportsCommands: boolean;
  supportsSnippets: boolean;
}

export const SERVER_CAPABILITIES: ServerCapabilities = {
  completionProvider: { triggerCharacters: [' ', '{'] },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: ['quickfix'] },
  codeLensProvider: {},
  inlayHintProvider: true,
  documentSymbolProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
};

/** Wraps `handler` as a request handler that looks up the open spec, and returns null for any other document. */
type HandlerWrapper = <Params extends { textDocument: TextDocumentIdentifier }, Result>(
  handler: (spec: OpenSpec, params: Params) => Result | Promise<Result>,
) => (params: Params) => Promise<Result | null>;

export function registerFeatures(
  connection: Connection,
  specs: ReadonlyMap<string, OpenSpec>,
  client: ClientFeatures,
): void {
  const withSpec: HandlerWrapper = (handler) => async (params) => {
    const spec = specs.get(params.textDocument.uri);
    return spec ? handler(spec, params) : null;
  };
  registerCompletion(connection, withSpec, client);
  registerResultFeatures(connection, withSpec, client);
  registerNavigation(connection, withSpec);
}

function registerCompletion(connection: Connection, withSpec: HandlerWrapper, client: ClientFeatures): void {
  connection.onCompletion(
    withSpec(async (spec, { position, context }) => {
      const { document } = spec;
      const [text, offset] = [document.getText(), document.offsetAt(position)];
      const { dataFile, getItems } = editing.prepareCompletion(text, offset);
      const data = dataFile === null ? '' : openData(await spec.locator.locate(dataFile), dataFile);
      const candidates = getItems(typeof data === 'string' ? undefined : data);
      const items = filterCompletions(candidates, text, offset, context?.triggerCharacter !== undefined);
      // The items depend on the typed prefix, so the client must request them again after each character.
      return { isIncomplete: true, items: toCompletionItems(document, items, client.supportsSnippets) };
    }),
  );
}

function registerResultFeatures(connection: Connection, withSpec: HandlerWrapper, client: ClientFeatures): void {
  connection.onHover(
    withSpec(async (spec, { position }) => {
      const analysis = await spec.getAnalysis();
      const { document } = spec;
      const solveLink = client.supportsCommands ? buildSolveLink(document.uri) : undefined;
      const hover = editing.getHover(spec.source, document.offsetAt(position), analysis, solveLink);
      return hover && { range: toLspRange(document, hover.span), contents: toMarkupContent(hover.markdown) };
    }),
  );
  connection.onCodeAction(
    withSpec(async (spec, { range }) => {
      const diagnostics = (await spec.getAnalysis())?.diagnostics ?? [];
      const [start, end] = [spec.document.offsetAt(range.start), spec.document.offsetAt(range.end)];
      const overlapping = diagnostics.filter((each) => each.start <= end && start <= each.end);
      return overlapping.flatMap((each) => toCodeActions(spec.document, each));
    }),
  );
  connection.onCodeLens(
    withSpec(async (spec) => {
      const analysis = await spec.getAnalysis();
      const lens = editing.getCodeLens(spec.source, analysis);
      if (!lens) return [];
      const range = toLspRange(spec.document, lens.span);
      const solveLens = { range, command: { title: 'Solve', command: SOLVE_COMMAND, arguments: [spec.document.uri] } };
      // VS Code would render `$(name)` as an icon. An empty command leaves the title as plain text.
      const textLens = { range, command: { title: lens.title.replaceAll('$(', '$\u2060('), command: '' } };
      return client.supportsCommands ? [solveLens, textLens] : [textLens];
    }),
  );
  connection.languages.inlayHint.on(
    withSpec(async (spec, { range }) => {
      const analysis = await spec.getAnalysis();
      const { document } = spec;
      return editing
        .getInlayHints(spec.source, analysis)
        .filter(({ offset }) => offset >= document.offsetAt(range.start) && offset <= document.offsetAt(range.end))
        .map(({ offset, ...hint }) => ({ ...hint, position: document.positionAt(offset), paddingLeft: true }));
    }),
  );
}

function registerNavigation(connection: Connection, withSpec: HandlerWrapper): void {
  connection.onDocumentSymbol(
    withSpec(({ document, source }) => editing.getOutline(source).map((item) => toDocumentSymbol(document, item))),
  );
  connection.onDefinition(withSpec((spec, params) => findParamLocations(spec, params).slice(0, 1)));
  connection.onReferences(
    withSpec((spec, params) => findParamLocations(spec, params).slice(params.context.includeDeclaration ? 0 : 1)),
  );
  connection.onPrepareRename(
    withSpec(({ document, source }, { position }) => {
      const reference = editing.findParamReferenceAt(source, document.offsetAt(position));
      return reference && toLspRange(document, reference);
    }),
  );
  connection.onRenameRequest(
    withSpec(({ document, source }, { position, newName }) => {
      const edits = editing.renameParam(source, document.offsetAt(position), newName.trim());
      if (typeof edits === 'string') throw new ResponseError(LSPErrorCodes.RequestFailed, edits);
      return toWorkspaceEdit(document, edits);
    }),
  );
}

/** Returns the locations of the param at `position`, the definition first. */
function findParamLocations({ document, source }: OpenSpec, { position }: TextDocumentPositionParams): Location[] {
  const name = editing.findParamReferenceAt(source, document.offsetAt(position))?.name;
  const references = name === undefined ? [] : editing.findParamReferences(source, name);
  return references.map((reference) => ({ uri: document.uri, range: toLspRange(document, reference) }));
}

/** Parentheses would end a Markdown link, and `encodeURIComponent` does not escape them. */
function buildSolveLink(uri: string): string {
  const query = encodeURIComponent(JSON.stringify([uri]));
  return `command:${SOLVE_COMMAND}?${query.replaceAll('(', '%28').replaceAll(')', '%29')}`;
}
