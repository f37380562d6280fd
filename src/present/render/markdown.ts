import { sanitizeLine } from './sanitize';

/** Inline syntax, and the characters that turn a bare URL or email address into a link. */
const INLINE_SYNTAX = /[\\`*_[\]<>&|~#$@]|:(?=\/\/)|(?<=www)\./gi;
/** Prefixes that start a list, a thematic break or a setext heading underline. */
const BLOCK_SYNTAX = /^[-+=]|(?<=^\d+)[.)](?= |$)/;

/** Escapes `text` so that it renders literally in a Markdown paragraph, a table cell or a VS Code hover. */
export function escapeMarkdown(text: string): string {
  return (
    sanitizeLine(text)
      .replace(/^ +/, ' ')
      .replace(INLINE_SYNTAX, '\\$&')
      .replace(/(?<=^ ?)\S+/, (word) => word.replace(BLOCK_SYNTAX, '\\$&'))
      // VS Code expands $(icon) after unescaping, so a word joiner (U+2060) separates the two characters.
      .replaceAll('$(', '$\u2060(')
  );
}
