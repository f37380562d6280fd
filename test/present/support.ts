import { evaluateSpec } from '../../src/service/analyze';
import { buildSections, buildSummary } from '../../src/present/summarize';
import { readSpec } from '../../src/spec/read';

/** Solves the spec `text` with full results, and runs it on `csv` if it has a `data` key. */
export function solveSpecText(text: string, csv = '') {
  const bytes = new TextEncoder().encode(csv);
  const openData = (name) => ({ name, byteLength: bytes.length, readChunks: () => [bytes] });
  const { solved, diagnostics } = evaluateSpec(readSpec(text), 'full', { openData });
  if (!solved) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return solved;
}

export function summarizeSpecText(text: string, csv = '') {
  const solved = solveSpecText(text, csv);
  return buildSummary(solved, buildSections(solved));
}

export function findChart(summary, id: string) {
  return summary.sections.flatMap(({ charts }) => charts).find((chart) => chart.id === id);
}
