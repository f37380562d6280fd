import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileFormula, evaluateFormula } from '../../src/formula/evaluate';
import { parseFormula } from '../../src/formula/parse';
import { collectNameNodes } from '../../src/formula/syntax';
import { parseValidFormula } from './support';

function getParseError(text: string) {
  const parsed = parseFormula(text);
  if ('node' in parsed) throw new Error(`${text} was accepted`);
  return parsed.error;
}

describe('values, with u = 3', () => {
  it.each([
    ['-u^2', -9],
    ['2^3^2', 512],
    ['2**-1', 0.5],
    ['8/2/2 - 1 - 1', 0],
    ['0.5·u² − (−2)×u', 10.5],
    ['u³ ÷\u00a09', 3],
    ['2⁻¹', 0.5],
    ['0.7%', 0.007],
    ['5 %', 0.05],
    ['.5 + 1e-3', 0.501],
    ['0 < u ≤ 3', 1],
    ['0 < u < 3', 0],
    ['if(u ≠ 3, ln(-1), 7)', 7],
    ['if(sqrt(-u) > 1, 1, 2)', NaN],
    ['MAX(1, u, 2) + min(u, 1)', 4],
    ['floor(2.5) + ceil(2.5) + abs(-u) + log10(100) + ln(e) + cos(π)', 10],
  ])('%s', (text, value) => expect(evaluateFormula(parseValidFormula(text), () => 3)).toBe(value));

  it('evaluates a flat sum of the maximum length', () => {
    expect(evaluateFormula(parseValidFormula(Array(5000).fill('u').join('+')), () => 3)).toBe(15_000);
  });
});

describe('syntax errors', () => {
  it.each([
    ['1 + 2u', 'missing-sign', '2u', ['1 + 2*u']],
    ['a(u+1)', 'missing-sign', 'a(', ['a*(u+1)']],
    ['log(u)', 'ambiguous-log', 'log', ['ln(u)', 'log10(u)']],
    ['sqr(u)', 'unknown-function', 'sqr', ['u^2', 'sqrt(u)', 'sqr*(u)']],
    [
      'u < 1 ? (2) : u < 2 ? 3 : 4',
      'question-mark',
      'u < 1 ? (2) : u < 2 ? 3 : 4',
      ['if(u < 1, (2), if(u < 2, 3, 4))'],
    ],
    ['5,5', 'decimal-comma', '5,5', ['5.5']],
    ['sqrt(2,5)', 'decimal-comma', '2,5', ['sqrt(2.5)']],
    ['2*1,000', 'decimal-comma', '1,000', ['2*1.000', '2*1000']],
    ['1 000 000', 'decimal-comma', '1 000 000', ['1000000']],
    ['1.000,5', 'decimal-comma', '1.000,5', ['1000.5']],
    ['2*(u+1', 'formula-syntax', '(', []],
    ['u +', 'formula-syntax', '+', []],
    ['u > 0 and u < 1', 'formula-syntax', 'and', []],
    ['process.exit(0)', 'formula-syntax', '.', []],
    ['constructor(1)', 'unknown-function', 'constructor', ['constructor*(1)']],
    ['if(u, 1)', 'wrong-arguments', 'if(u, 1)', []],
    ['1e999', 'number-too-large', '1e999', []],
  ])('%s', (text, code, errorText, fixedTexts) => {
    const error = getParseError(text);
    expect([error.code, text.slice(error.start, error.end)]).toEqual([code, errorText]);
    expect(error.fixes.map((fix) => text.slice(0, fix.start) + fix.text + text.slice(fix.end))).toEqual(fixedTexts);
  });

  it('enforces the depth and length limits', () => {
    const nestParentheses = (depth: number) => `${'('.repeat(depth)}1${')'.repeat(depth)}`;
    expect(parseValidFormula(nestParentheses(100)).kind).toBe('number');
    for (const text of [
      nestParentheses(101),
      '-'.repeat(5000),
      '2^'.repeat(4000),
      '1?'.repeat(4000),
      'abs('.repeat(2000),
    ]) {
      expect(getParseError(text).code).toBe('formula-too-deep');
    }
    expect(getParseError('1'.repeat(10_001)).code).toBe('formula-too-long');
  });

  it('returns a value or an error with valid spans for any text', async () => {
    const fragments = [...'u1e.,()+-*/^<=?:%² ', 'if', 'min', 'log', '000'];
    const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...fragments) }));
    const property = fc.property(texts, (text) => {
      const parsed = parseFormula(text);
      if ('node' in parsed) return typeof evaluateFormula(parsed.node, () => 1) === 'number';
      const spans = [parsed.error, ...parsed.error.fixes];
      return spans.every(({ start, end }) => start >= 0 && start <= end && end <= text.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

it('collects names with their spans, including __proto__ and non-ASCII names', () => {
  expect(collectNameNodes(parseValidFormula('pi*__proto__ + abs(λ)'))).toEqual([
    { kind: 'name', name: '__proto__', start: 3, end: 12 },
    { kind: 'name', name: 'λ', start: 19, end: 20 },
  ]);
});

it('binds params at compile time', () => {
  let param = 2;
  const cost = compileFormula(parseValidFormula('a*u'), 'u', () => param);
  param = 5;
  expect(cost.evaluate(3)).toBe(6);
});
