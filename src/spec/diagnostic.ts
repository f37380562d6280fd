import type { Span } from '../formula/syntax';

export type { Span };

export interface Edit extends Span {
  text: string;
}

export interface Fix {
  title: string;
  edits: Edit[];
}

export type Severity = 'error' | 'warning' | 'information';

export interface Diagnostic extends Span {
  code: string;
  severity: Severity;
  message: string;
  fixes: Fix[];
}

export function containsSpan(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Returns an edit that replaces the span with `text`. */
export function replaceSpan({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

/** Returns an edit that inserts `text` at `offset`. */
export function insertText(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

export function createFix(title: string, ...edits: Edit[]): Fix {
  return { title, edits };
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let offset = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(offset, edit.start) + edit.text;
    offset = edit.end;
  }
  return result + text.slice(offset);
}
