const LINE_BREAKS = /[\t-\r\u0085\u2028\u2029]+/g;
/** Control characters, bidirectional formatting characters, and code points that XML forbids. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Returns `text` on one line, with characters that a terminal or parser would interpret replaced by U+FFFD. */
export function sanitizeLine(text: string): string {
  return text.replace(LINE_BREAKS, ' ').replace(UNPRINTABLE, '\ufffd');
}

/** Like `sanitizeLine`, but keeps line breaks and tabs. */
export function sanitizeMultiline(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\n\t]+/g, sanitizeLine);
}
