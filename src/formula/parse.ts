import { FORMULA_CONSTANTS, findFormulaFunction } from './functions';
import {
  createFormulaError,
  diagnoseArity,
  diagnoseMissingValue,
  diagnoseNumberSeparators,
  diagnoseTernary,
  diagnoseUnexpectedToken,
  diagnoseUnknownFunction,
} from './errors';
import type { FormulaError, FormulaNode, Span } from './syntax';
import { parseNumberToken, tokenizeFormula, type FormulaToken } from './tokens';

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 100;

/** `operators[i]` is between operands i and i + 1. */
type OperandList<Operator> = Span & { operands: FormulaNode[]; operators: Operator[] };

/** A formula's syntax tree, or its first error. */
export type FormulaParseResult = { node: FormulaNode } | { error: FormulaError };

export function parseFormula(text: string): FormulaParseResult {
  if (text.length > MAX_LENGTH) {
    const message = `This formula has ${text.length} characters; the limit is ${MAX_LENGTH}.`;
    return { error: createFormulaError('formula-too-long', message, { start: 0, end: text.length }) };
  }
  try {
    return { node: new FormulaParser(text).parseAll() };
  } catch (thrown) {
    if (thrown instanceof ParseAbort) return { error: thrown.error };
    throw thrown;
  }
}

class ParseAbort {
  constructor(readonly error: FormulaError) {}
}

/** Recursive descent parser with one method per precedence level, lowest first. */
class FormulaParser {
  private readonly tokens: FormulaToken[];
  private index = 0;
  private depth = 0;

  constructor(private readonly source: string) {
    this.tokens = tokenizeFormula(source);
  }

  parseAll(): FormulaNode {
    const node = this.parseExpression();
    if (this.next.kind !== 'end') throw new ParseAbort(diagnoseUnexpectedToken(this.source, this.tokens, this.index));
    return node;
  }

  private parseExpression(): FormulaNode {
    const { start } = this.next;
    const node = this.parseComparison();
    if (this.next.text !== '?') return node;
    const parts = this.parseTernary(start);
    throw new ParseAbort(diagnoseTernary(parts, this.getSpanFrom(start)));
  }

  /** Returns the three parts of `test ? x : y` as text, after `test` is parsed. Nested ternaries become `if` calls. */
  private parseTernary(start: number): string[] {
    const test = this.source.slice(start, this.getSpanFrom(start).end);
    const questionMark = this.tokens[this.index++];
    const whenTrue = this.parseNested(() => this.parseTernaryBranch());
    if (!this.acceptToken([':']))
      throw new ParseAbort(createFormulaError('question-mark', 'A choice is written if(test, x, y).', questionMark));
    return [test, whenTrue, this.parseNested(() => this.parseTernaryBranch())];
  }

  private parseTernaryBranch(): string {
    const { start } = this.next;
    this.parseComparison();
    if (this.next.text === '?') return `if(${this.parseTernary(start).join(', ')})`;
    return this.source.slice(start, this.getSpanFrom(start).end);
  }

  private parseComparison(): FormulaNode {
    const list = this.parseList(['<', '<=', '>', '>=', '==', '!='], () => this.parseSum());
    return list.operators.length === 0 ? list.operands[0] : { kind: 'comparison', ...list };
  }

  private parseSum(): FormulaNode {
    const list = this.parseList(['+', '-'], () => this.parseProduct());
    return list.operators.length === 0 ? list.operands[0] : { kind: 'chain', ...list };
  }

  private parseProduct(): FormulaNode {
    const list = this.parseList(['*', '/'], () => this.parseUnary());
    return list.operators.length === 0 ? list.operands[0] : { kind: 'chain', ...list };
  }

  private parseUnary(): FormulaNode {
    const { start } = this.next;
    const sign = this.acceptToken(['+', '-']);
    if (!sign) return this.parsePower();
    const operand = this.parseNested(() => this.parseUnary());
    return sign === '+' ? operand : { kind: 'negation', operands: [operand], ...this.getSpanFrom(start) };
  }

  private parsePower(): FormulaNode {
    const { start } = this.next;
    const base = this.parsePrimary();
    if (this.next.kind !== 'exponent' && !this.acceptToken(['^'])) return base;
    const isSuperscript = this.next.kind === 'exponent' && this.tokens[this.index - 1].text !== '^';
    const exponent = isSuperscript ? this.parseNumber() : this.parseNested(() => this.parseUnary());
    return { kind: 'power', operands: [base, exponent], ...this.getSpanFrom(start) };
  }

  private parsePrimary(): FormulaNode {
    const token = this.next;
    if (token.kind === 'number') return this.parseNumber();
    if (token.kind === 'name') return this.parseName();
    if (!this.acceptToken(['(']))
      throw new ParseAbort(diagnoseMissingValue(this.source, token, this.tokens[this.index - 1]));
    const node = this.parseNested(() => this.parseExpression());
    this.expectClosingBracket(token);
    return node;
  }

  private parseNumber(): FormulaNode {
    const token = this.tokens[this.index++];
    const value = parseNumberToken(token);
    if (Number.isFinite(value)) return { kind: 'number', value, ...this.getSpanFrom(token.start) };
    const message = 'This number is too large; the limit is about 1e308.';
    throw new ParseAbort(createFormulaError('number-too-large', message, token));
  }

  private parseName(): FormulaNode {
    const token = this.tokens[this.index++];
    if (this.next.text === '(') return this.parseCall(token);
    const span = this.getSpanFrom(token.start);
    const entry = findFormulaFunction(token.text);
    if (entry?.name === token.text) {
      const message = `${entry.name} needs brackets, as in ${entry.signature}.`;
      throw new ParseAbort(createFormulaError('formula-syntax', message, span));
    }
    const constant = FORMULA_CONSTANTS.find(({ name }) => name === token.text);
    return constant ? { kind: 'number', value: constant.value, ...span } : { kind: 'name', name: token.text, ...span };
  }

  private parseCall(name: FormulaToken): FormulaNode {
    const bracket = this.tokens[this.index++];
    const entry = findFormulaFunction(name.text);
    if (!entry) throw new ParseAbort(diagnoseUnknownFunction(this.source, name, bracket));
    const parseArguments = (): FormulaNode[] => this.parseList([','], () => this.parseExpression()).operands;
    const operands = this.next.text === ')' ? [] : this.parseNested(parseArguments);
    this.expectClosingBracket(bracket);
    const span = this.getSpanFrom(name.start);
    const [minArity, maxArity] = entry.arity;
    if (operands.length >= minArity && operands.length <= maxArity)
      return { kind: 'call', name: entry.name, operands, ...span };
    // A decimal comma splits one argument in two, as in `sqrt(2,5)`.
    const lastToken = maxArity === 1 && operands.length === 2 && this.tokens.find(({ end }) => end === operands[0].end);
    const commaError = lastToken ? diagnoseNumberSeparators(this.source, lastToken) : null;
    throw new ParseAbort(commaError ?? diagnoseArity(entry, operands.length, span));
  }

  private expectClosingBracket(bracket: FormulaToken): void {
    if (this.acceptToken([')'])) return;
    if (this.next.kind !== 'end') throw new ParseAbort(diagnoseUnexpectedToken(this.source, this.tokens, this.index));
    throw new ParseAbort(createFormulaError('formula-syntax', 'This "(" is never closed.', bracket));
  }

  private parseList<T extends string>(allowed: T[], parseOperand: () => FormulaNode): OperandList<T> {
    const { start } = this.next;
    const operands = [parseOperand()];
    const operators: T[] = [];
    for (let operator = this.acceptToken(allowed); operator; operator = this.acceptToken(allowed)) {
      operators.push(operator);
      operands.push(parseOperand());
    }
    return { operands, operators, ...this.getSpanFrom(start) };
  }

  private parseNested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH) {
      const message = `This formula is nested more than ${MAX_DEPTH} deep, which is the limit.`;
      throw new ParseAbort(createFormulaError('formula-too-deep', message, this.tokens[this.index - 1]));
    }
    const result = parse();
    this.depth--;
    return result;
  }

  private acceptToken<T extends string>(allowed: T[]): T | undefined {
    const operator = allowed.find((candidate) => candidate === this.next.text);
    if (operator) this.index++;
    return operator;
  }

  private get next(): FormulaToken {
    return this.tokens[this.index];
  }

  /** Returns the span from `start` to the end of the last consumed token. */
  private getSpanFrom(start: number): Span {
    return { start, end: this.tokens[this.index - 1].end };
  }
}
