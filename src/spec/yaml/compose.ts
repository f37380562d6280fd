import { Composer, Lexer, Parser, type CST, type Document } from 'yaml';
import { groupThousands } from '../../numerics/format';
import type { Span } from '../diagnostic';
import { SPEC_LIMITS } from '../limits';

/** Aborts parsing when one of `SPEC_LIMITS` is exceeded. */
export class SpecLimitError extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

export function createDepthError(span: Span): SpecLimitError {
  return new SpecLimitError(`Lists and sections may be nested at most ${SPEC_LIMITS.maxDepth} deep.`, span);
}

/** Parses YAML with all scalars as strings. The library's duplicate-key check is quadratic, so it is disabled. */
export function composeDocuments(text: string): Document.Parsed[] {
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  return [...composer.compose(tokenizeWithinLimits(text), true, text.length)];
}

/** Checks depth and item count while tokenizing, since the composer is recursive and builds the full tree. */
function* tokenizeWithinLimits(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let errorCount = 0;
  let itemCount = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    if ((lexeme === ',' || lexeme === '-') && ++itemCount >= SPEC_LIMITS.maxTotalListItems) {
      const message = `A spec's lists may have at most ${groupThousands(SPEC_LIMITS.maxTotalListItems)} items in all. To sweep more, use from, to and points.`;
      throw new SpecLimitError(message, { start, end: start + 1 });
    }
    for (const token of parser.next(lexeme)) {
      // Only the first error is reported, and each one captures a stack trace.
      if (token.type !== 'error' || ++errorCount === 1) yield token;
    }
    // Besides collections, the parser's stack holds the document and at most one scalar.
    if (parser.stack.length > SPEC_LIMITS.maxDepth + 2) throw createDepthError({ start, end: parser.offset });
  }
  yield* parser.end();
}
