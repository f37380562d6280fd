// Converts the service's values to Language Server Protocol types.
import * as lsp from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Completion, OutlineItem } from '../service/editing';
import type { Diagnostic, Edit, Span } from '../spec/diagnostic';

const { CompletionItemKind, DiagnosticSeverity, SymbolKind } = lsp;

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};
const SYMBOL_KINDS = { section: SymbolKind.Module, param: SymbolKind.Variable, value: SymbolKind.Property };
const COMPLETION_KINDS = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  param: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  column: CompletionItemKind.Field,
  template: CompletionItemKind.Snippet,
};

export function toLspRange(document: TextDocument, { start, end }: Span): lsp.Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function toLspDiagnostic(document: TextDocument, diagnostic: Diagnostic): lsp.Diagnostic {
  const { code, message, severity } = diagnostic;
  return { range: toLspRange(document, diagnostic), severity: SEVERITIES[severity], code, source: 'seqtest', message };
}

export function toWorkspaceEdit(document: TextDocument, edits: readonly Edit[]): lsp.WorkspaceEdit {
  const textEdits = edits.map((edit) => ({ range: toLspRange(document, edit), newText: edit.text }));
  return { changes: { [document.uri]: textEdits } };
}

export function toCodeActions(document: TextDocument, diagnostic: Diagnostic): lsp.CodeAction[] {
  return diagnostic.fixes.map(({ title, edits }) => ({
    title,
    kind: lsp.CodeActionKind.QuickFix,
    diagnostics: [toLspDiagnostic(document, diagnostic)],
    edit: toWorkspaceEdit(document, edits),
  }));
}

export function toCompletionItems(
  document: TextDocument,
  items: readonly Completion[],
  supportsSnippets: boolean,
): lsp.CompletionItem[] {
  return items.map(({ label, kind, span, text, snippet, detail, documentation }, index) => {
    const isSnippet = supportsSnippets && snippet !== undefined;
    return {
      label,
      kind: COMPLETION_KINDS[kind],
      detail,
      documentation: documentation && toMarkupContent(documentation),
      sortText: String(index).padStart(6, '0'),
      insertTextFormat: isSnippet ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
      textEdit: { range: toLspRange(document, span), newText: isSnippet ? snippet : text },
    };
  });
}

export function toDocumentSymbol(document: TextDocument, item: OutlineItem): lsp.DocumentSymbol {
  return {
    name: item.name,
    detail: item.detail,
    kind: SYMBOL_KINDS[item.kind],
    range: toLspRange(document, item.span),
    selectionRange: toLspRange(document, item.keySpan),
    children: item.children.map((child) => toDocumentSymbol(document, child)),
  };
}

export function toMarkupContent(value: string): lsp.MarkupContent {
  return { kind: lsp.MarkupKind.Markdown, value };
}
