import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { escapeMarkdown } from '../../../src/present/render/markdown';
import { analyzeSpec } from '../../../src/service/analyze';
import {
  getInlayHints,
  getHover,
  getCodeLens,
  findParamReferenceAt,
  findParamReferences,
  getOutline,
  readSpecSource,
  renameParam,
} from '../../../src/service/editing';
import { applyEdits, containsSpan } from '../../../src/spec/diagnostic';
import { mutatedSpecArbitrary } from '../../spec/mutated-specs';
import { POISSON, WIENER } from '../../spec/support';
import { parseCursorMarker } from './cursor';

const PAPER_SPEC = `${POISSON}costs: { miss: 2, false_alarm: 2 }\n`;

function openSpec(marked) {
  const [text, offset] = parseCursorMarker(marked);
  const source = readSpecSource(text);
  return { text, offset, source, analysis: analyzeSpec(source, 'brief', { openData: null }) };
}

function getHoverMarkdown(marked, link?) {
  const { source, offset, analysis } = openSpec(marked);
  return getHover(source, offset, analysis, link)?.markdown;
}

describe('hover', () => {
  test('on model previews the result, with a link only if one is given', () => {
    expect(getHoverMarkdown(`‸${PAPER_SPEC}`, 'command:x')).toMatch(/\]\(command:x\)[^]*Decide H1[^]*0\.6815/);
    expect(getHoverMarkdown(PAPER_SPEC.replace('poisson', 'poi‸sson'))).not.toContain('command:');
    expect(getHoverMarkdown('‸model: poisson')).toContain('errors');
  });

  test('on model starts with the verdict, and includes warnings', () => {
    const source = readSpecSource(`${POISSON}targets: { false_alarm: 5%, miss: 5% }\ndata: { file: a.csv, gaps: g }`);
    const bytes = new TextEncoder().encode('g\n9\n');
    const openData = (name) => ({ name, byteLength: bytes.length, readChunks: () => [bytes] });
    const analysis = analyzeSpec(source, 'brief', { openData });
    expect(getHover(source, 0, analysis)!.markdown.split('\n\n')[1]).toBe(escapeMarkdown(analysis.summary!.verdict));
    expect(getHoverMarkdown('‸model: poisson\nrates: { h0: 1, h1: 1.5 }')).toContain(
      '**Warning:** The spec gives neither',
    );
  });

  test('on a key shows its description and the dependent results', () => {
    expect(getHoverMarkdown(PAPER_SPEC.replace('miss', 'mi‸ss'))).toMatch(
      /deciding H0 when H1 holds[^]*Default: `1`[^]*0\.6815/,
    );
    expect(getHoverMarkdown(`${PAPER_SPEC}‸prior: minimax`)).toContain('0.4906');
    expect(getHoverMarkdown(`${PAPER_SPEC}‸title: A`)).not.toContain('|');
    expect(getHoverMarkdown(`${PAPER_SPEC}# a n‸ote`)).toBeUndefined();
  });

  test('in a formula explains params and functions', () => {
    const text = `${WIENER}params: { k: 1/8 }\nnoise: sqrt(k)`;
    expect(getHoverMarkdown(text.replace('(k', '(‸k'))).toMatch(/= 0\.125[^]*used in noise/);
    expect(getHoverMarkdown(text.replace('sqrt', 'sq‸rt'))).toContain('square root');
  });

  test('escapes user text', () => {
    const markdown = getHoverMarkdown(`‸${PAPER_SPEC}title: "[x](command:y)"\ntime_unit: "<b>|"`);
    expect(markdown).toContain('\\[x\\]');
    expect(markdown).not.toMatch(/(?<!\\)<b>/);
  });
});

test('the code lens shows the headline or the status', () => {
  const { source, analysis } = openSpec(`# A test\n${PAPER_SPEC}`);
  expect(getCodeLens(source, analysis)).toEqual({ span: { start: 9, end: 23 }, title: analysis.summary!.headline });
  const invalid = openSpec('model: poisson');
  expect([getCodeLens(invalid.source, invalid.analysis)!.title, getCodeLens(source, null)!.title]).toEqual([
    'Not solved: 1 error',
    'Solving…',
  ]);
});

test.each([
  [`${PAPER_SPEC}prior: minimax‹least favourable prior = 0.4906›`],
  [
    `${WIENER}params: { k: 1/8‹= 0.125› }\nprior: 62.5%\ncontrol:‹u* = 2›\n  cost: k*u^4 + 1\n  levels: [1, 2, 32*k‹= 4›]`,
  ],
  [`${WIENER}noise: 1/4‹= 0.25›\ndeadline: 1/0`],
])('inlay hints in %j', (marked) => {
  const { text, source, analysis } = openSpec(marked.replace(/‹.*?›/g, ''));
  const edits = getInlayHints(source, analysis).map(({ offset, label }) => ({
    start: offset,
    end: offset,
    text: `‹${label}›`,
  }));
  expect(applyEdits(text, edits)).toBe(marked);
});

test('the outline follows the keys', () => {
  const toTree = ({ name, kind, detail, children }) => [name, kind, detail, ...children.map(toTree)];
  expect(getOutline(readSpecSource(`${WIENER}Params:\n  K: 1/8 # small\n`)).map(toTree)).toEqual([
    ['model', 'value', 'wiener'],
    ['params', 'section', '', ['K', 'param', '1/8']],
  ]);
});

describe('params', () => {
  const template = `${WIENER}title: k\nnoise: &n "2 *§"\ndeadline: *n\nparams: { kk: §^2, "§": 2 }\ncontrol:\n  range: 0 < u <= §\n  cost: >\n    kk*u +\n    §\nsweep: { §: [1, 2] }\ndata: { file: a.csv, values: k, exposure: §, intensity: power }`;
  const { text, source } = openSpec(template.replaceAll('§', 'k'));
  const offset = template.indexOf('§');

  test('resolve to their definition', () => {
    expect(findParamReferences(source, findParamReferenceAt(source, offset)!.name)[0].start).toBe(
      template.indexOf('"§"') + 1,
    );
    expect(findParamReferenceAt(source, text.indexOf('k\n'))).toBeNull();
  });

  test('are renamed wherever they are used, and nowhere else', () => {
    expect(applyEdits(text, renameParam(source, offset, 'gain'))).toBe(template.replaceAll('§', 'gain'));
  });

  test.each([
    ['kk', 'There is a param kk already.'],
    ['u', 'is reserved for formulas'],
    ['exp', 'is reserved for the function'],
    ['a b', 'cannot be used in a formula'],
    ['2x', 'cannot be used in a formula'],
    ['', 'cannot be used in a formula'],
    ['power', 'would change what the spec means'],
  ])('cannot be renamed to %j', (name, message) => {
    expect(renameParam(source, offset, name)).toContain(message);
  });

  test('are not renamed while a formula has a syntax error', () => {
    const invalid = openSpec(`${WIENER}params: { ‸k: 1 }\nnoise: 2k`);
    expect(renameParam(invalid.source, invalid.offset, 'gain')).toContain('Fix the errors first');
  });
});

test('any text yields valid hovers, inlay hints and a nested outline', async () => {
  const isNested = ({ span, keySpan, children }) =>
    containsSpan(span, keySpan) && children.every((child) => containsSpan(span, child.span) && isNested(child));
  const property = fc.property(mutatedSpecArbitrary, fc.noBias(fc.nat(170)), (text, offset) => {
    const source = readSpecSource(text);
    expect(getHover(source, offset, null)?.markdown ?? '').not.toMatch(/undefined|NaN/);
    expect(getInlayHints(source, null).every((hint) => hint.offset <= text.length)).toBe(true);
    expect(getOutline(source).every(isNested)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
