import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { isGeneratedReport, renderReport } from '../../src/service/report';
import { buildSummary } from '../../src/present/summarize';
import { solveSpecText } from '../present/support';

const SIGNAL_SPEC = 'model: wiener\nnoise: 1\ntargets: { false_alarm: 5%, miss: 10% }\ndeadline: 12\n';
const renderSpecReport = (text, format, csv = '') =>
  renderReport(solveSpecText(text, csv), text, { format, name: 'plan' });

it('contains the complete rule and plan table of the summary', () => {
  const { rule, plan } = buildSummary(solveSpecText(SIGNAL_SPEC));
  const { content } = renderSpecReport(SIGNAL_SPEC, 'markdown');
  expect(content).toContain(rule.join(' '));
  expect(content.replaceAll('\\', '')).toContain(plan!.rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
});

it('contains no field paths, and lists the sources that its method cites', () => {
  const { content } = renderSpecReport(SIGNAL_SPEC, 'html');
  expect(content).not.toMatch(/h[01]\.\w|meanTime|openEnded/);
  expect(content).toMatch(/Eales and Jennison \(1992\)[^]*Sources[^]*Biometrika 79/);
  expect(content).not.toContain('Tsiatis');
});

it('distinguishes generated files from other text', () => {
  const { content, files } = renderSpecReport(SIGNAL_SPEC, 'markdown');
  const generated = [
    content,
    content.replaceAll('\n', '\r\n'),
    files[0].content,
    renderSpecReport(SIGNAL_SPEC, 'html').content,
  ];
  expect(generated.map(isGeneratedReport)).toEqual([true, true, true, true]);
  expect([SIGNAL_SPEC, 'Our plan was Made with Seqtest 0.1.0. We like it.'].map(isGeneratedReport)).toEqual([
    false,
    false,
  ]);
});

it('has a first page with the verdict, the data file and its hash, and no default costs', () => {
  const csv = 'when\n2024-03-20 10:00\n';
  const text = `model: poisson
time_unit: hours
mtbf: { h0: 3000, h1: 1000 }
targets: { false_alarm: 15%, miss: 15% }
deadline: 9000
labels: { h0: accept, h1: reject }
data: { file: failures.csv, times: when, start: 2024-03-01, end: 2024-12-01 }`;
  const [firstPage] = renderSpecReport(text, 'html', csv).content.split('<body>')[1].split('<hr>');
  for (const part of ['Verdict: accept', '2024-08-3', 'failures.csv', '<svg', '<caption>The plan', 'signature']) {
    expect(firstPage).toContain(part);
  }
  expect(firstPage).toContain(createHash('sha256').update(csv).digest('hex'));
  expect(firstPage).not.toMatch(/cost|prior|risk|decide H/i);
});
