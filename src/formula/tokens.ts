import type { Span } from './syntax';

/** `text` is normalized: `≤` becomes `<=`, and the exponent `⁻²` becomes `-2`. */
export interface FormulaToken extends Span {
  kind: 'number' | 'name' | 'exponent' | 'symbol' | 'end';
  text: string;
}

const TOKEN_PATTERN =
  /((?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?(?:\s?%)?)|([A-Za-z_À-ÖØ-öø-ɏµΑ-ωЀ-ӿ∞][\wÀ-ÖØ-öø-ɏµΑ-ωЀ-ӿ]*)|(⁻?[⁰¹²³⁴-⁹]+)|\*\*|[<>=!]=|<>|&&|\|\||[^\s\u200b]/gu;

const OPERATOR_ALIASES = new Map([
  ...Object.entries({ '=': '==', '<>': '!=', '≤': '<=', '≥': '>=', '≠': '!=' }),
  ...Object.entries({ '**': '^', '−': '-', '–': '-', '×': '*', '·': '*', '⋅': '*', '÷': '/' }),
]);

/** Never throws: an unknown character becomes a `symbol` token for the parser to report. The last token is `end`. */
export function tokenizeFormula(text: string): FormulaToken[] {
  const end = text.trimEnd().length;
  return [...Array.from(text.matchAll(TOKEN_PATTERN), createToken), { kind: 'end', text: '', start: end, end }];
}

function createToken(match: RegExpExecArray): FormulaToken {
  const [rawText, number, name, exponent] = match;
  const start = match.index;
  const end = start + rawText.length;
  if (name) return { kind: 'name', text: name === 'π' ? 'pi' : name, start, end };
  if (!number && !exponent) return { kind: 'symbol', text: OPERATOR_ALIASES.get(rawText) ?? rawText, start, end };
  return { kind: number ? 'number' : 'exponent', text: rawText.normalize('NFKC').replace('−', '-'), start, end };
}

/** Parses a percentage by shifting the decimal exponent, so that `0.7%` is the same double as `0.007`. */
export function parseNumberToken({ text }: FormulaToken): number {
  if (!text.endsWith('%')) return Number(text);
  const [digits, exponent = '0'] = text.slice(0, -1).trim().split(/e/i);
  return Number(`${digits}e${Number(exponent) - 2}`);
}
