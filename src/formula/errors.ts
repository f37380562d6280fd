import { distance } from 'fastest-levenshtein';
import { FORMULA_FUNCTIONS, type FunctionEntry } from './functions';
import type { FormulaError, FormulaFix, Span } from './syntax';
import type { FormulaToken } from './tokens';

export function createFormulaError(code: string, message: string, span: Span, ...fixes: FormulaFix[]): FormulaError {
  return { code, message, start: span.start, end: span.end, fixes };
}

function createFormulaFix({ start, end }: Span, text: string, title = `Write ${text}`): FormulaFix {
  return { title, start, end, text };
}

/** Returns the error for `token` where an operand is expected. */
export function diagnoseMissingValue(source: string, token: FormulaToken, previous?: FormulaToken): FormulaError {
  const isAtEnd = token.kind === 'end';
  if (!isAtEnd && !/^([-+*/^(),?:<>]|[<>=!]=)$/.test(token.text)) return diagnoseInvalidToken(source, token);
  const span = isAtEnd ? previous : token;
  if (!span) return createFormulaError('formula-syntax', 'A number or a formula is missing.', token);
  const message = `A value is missing ${isAtEnd ? 'after' : 'before'} "${source.slice(span.start, span.end)}".`;
  return createFormulaError('formula-syntax', message, span);
}

/** Returns the error for `tokens[index]`, which follows a complete operand and cannot continue the expression. */
export function diagnoseUnexpectedToken(source: string, tokens: readonly FormulaToken[], index: number): FormulaError {
  const token = tokens[index];
  if (token.kind === 'name' && /^(and|or)$/i.test(token.text)) return diagnoseLogicalOperator(token);
  const previous = tokens[index - 1];
  const numberError = diagnoseNumberSeparators(source, previous);
  if (numberError) return numberError;
  const startsOperand = token.kind === 'name' || token.kind === 'number' || token.text === '(';
  return startsOperand ? diagnoseMissingOperator(source, previous, token) : diagnoseInvalidToken(source, token);
}

function diagnoseMissingOperator(source: string, previous: FormulaToken, token: FormulaToken): FormulaError {
  const span = { start: previous.start, end: token.end };
  const [left, right] = [source.slice(previous.start, previous.end), source.slice(token.start, token.end)];
  const message = `A sign is missing between "${left}" and "${right}".`;
  if (previous.kind === 'number' && token.kind === 'number') return createFormulaError('formula-syntax', message, span);
  const fix = createFormulaFix({ start: previous.end, end: token.start }, '*', `Write ${left}*${right}`);
  return createFormulaError('missing-sign', `${message} Write * for a product.`, span, fix);
}

function diagnoseInvalidToken(source: string, token: FormulaToken): FormulaError {
  const rawText = source.slice(token.start, token.end);
  if (rawText === '&&' || rawText === '||') return diagnoseLogicalOperator(token);
  if (rawText === ')') return createFormulaError('formula-syntax', 'This ")" closes no bracket.', token);
  const hint = /[[\]{}]/.test(rawText) ? ' Use round brackets.' : rawText === '|' ? ' Write abs(x) for |x|.' : '';
  return createFormulaError('formula-syntax', `"${rawText}" has no meaning at this place in a formula.${hint}`, token);
}

function diagnoseLogicalOperator(token: FormulaToken): FormulaError {
  const hint = 'Chain the comparisons, as in 0 < u <= 1, or put one if(...) inside another.';
  return createFormulaError('formula-syntax', `Formulas have no "${token.text}". ${hint}`, token);
}

/** Returns an error if `first` starts a number with a decimal comma or thousands separators. */
export function diagnoseNumberSeparators(source: string, first: FormulaToken): FormulaError | null {
  if (first.kind !== 'number') return null;
  const rawText = /^\d[\d.]*(?:,\d[\d.]*|[\s_'’]\d{3}(?!\d))+/.exec(source.slice(first.start))?.[0];
  if (!rawText) return null;
  const span = { start: first.start, end: first.start + rawText.length };
  const interpretations: string[] = [];
  const hasDecimalComma = /^(\d+|[1-9]\d{0,2}([.\s_'’]\d{3})+),\d+$/.test(rawText);
  if (hasDecimalComma) interpretations.push(rawText.replace(/[^\d,]/g, '').replace(',', '.'));
  if (/^[1-9]\d{0,2}([,\s_'’]\d{3})+(\.\d+)?$/.test(rawText)) interpretations.push(rawText.replace(/[^\d.]/g, ''));
  const hint = 'Write a number with a decimal point and nothing between its thousands.';
  const meaning = interpretations.length > 1 ? `may mean ${interpretations.join(' or ')}` : 'is not read as a number';
  const fixes = interpretations.map((replacement) => createFormulaFix(span, replacement));
  return createFormulaError('decimal-comma', `${rawText} ${meaning}. ${hint}`, span, ...fixes);
}

/** Returns the error for a call to `name`, which is not a function. */
export function diagnoseUnknownFunction(source: string, name: FormulaToken, bracket: FormulaToken): FormulaError {
  const lowerCase = name.text.toLowerCase();
  if (lowerCase === 'log') {
    const message = '"log" is read in two ways. Write ln for the natural logarithm, or log10 for base 10.';
    const fixes = ['ln', 'log10'].map((candidate) => createFormulaFix(name, candidate));
    return createFormulaError('ambiguous-log', message, name, ...fixes);
  }
  if (name.text.length === 1 || name.text === 'pi') return diagnoseMissingOperator(source, name, bracket);
  const names = FORMULA_FUNCTIONS.map((entry) => entry.name);
  const similarNames = names.filter((candidate) => distance(candidate, lowerCase) <= (lowerCase.length > 3 ? 2 : 1));
  const productFix = createFormulaFix({ start: name.end, end: bracket.start }, '*', `Multiply: ${name.text}*(...)`);
  const message = `There is no function "${name.text}". The functions are ${names.join(', ')}.`;
  // `sqr` is the square in Pascal and the square root in BASIC.
  const [call, operand] = (lowerCase === 'sqr' && /^\w+\s*\(([^()]*)\)/.exec(source.slice(name.start))) || [];
  const base = /^\w+$/.test(operand ?? '') ? operand : `(${operand})`;
  const squareFixes = call ? [createFormulaFix({ start: name.start, end: name.start + call.length }, `${base}^2`)] : [];
  const spellingFixes = similarNames.map((candidate) => createFormulaFix(name, candidate));
  return createFormulaError('unknown-function', message, name, ...squareFixes, ...spellingFixes, productFix);
}

export function diagnoseArity({ name, arity, signature }: FunctionEntry, count: number, span: Span): FormulaError {
  const expected = `${arity[0]}${arity[1] > arity[0] ? ' or more' : ''} ${arity[0] === 1 ? 'value' : 'values'}`;
  const message = `${name} takes ${expected}, as in ${signature}, but has ${count} here.`;
  return createFormulaError('wrong-arguments', message, span);
}

/** Returns the error for `test ? x : y`. `parts` are the arguments of the equivalent `if` call. */
export function diagnoseTernary(parts: readonly string[], span: Span): FormulaError {
  const call = `if(${parts.join(', ')})`;
  const message = 'A choice is written if(test, x, y), not test ? x : y.';
  return createFormulaError('question-mark', message, span, createFormulaFix(span, call, 'Rewrite with if(...)'));
}
