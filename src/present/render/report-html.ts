import type { Chart } from '../chart';
import type { Table } from '../summary';
import { escapeMarkup, renderTag, renderTextTag } from './markup';
import { isNumericColumn } from './table-layout';
import { sanitizeMultiline } from './sanitize';
import { buildReportBlocks, type ReportBlock, type Report } from './report';
import { renderChartSvg } from './svg';
import { getSvgColor } from './svg-colors';

const SIDE_CHART_WIDTH_PX = 400;

const STYLE = `
body { max-width: 46rem; margin: 2.5rem auto; padding: 0 1rem; color: #1f2328; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.8em; line-height: 1.2; }
h2 { margin: 1.8em 0 0.6em; padding-bottom: 0.2em; border-bottom: 1px solid #d0d5db; font-size: 1.25em; }
p { margin: 0.6em 0; }
.callout { padding: 0.5em 0.9em; border-left: 4px solid ${getSvgColor('muted')}; background: #f5f6f8; font-weight: 600; }
.callout.h0 { border-color: ${getSvgColor('h0')}; }
.callout.h1 { border-color: ${getSvgColor('h1')}; }
.callout.warning { border-color: #9a6700; background: #fff8c5; font-weight: 400; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.1em 1.2em; }
dt { color: #4b535c; }
dd { margin: 0; overflow-wrap: anywhere; }
.beside { display: grid; grid-template-columns: 1fr 1.15fr; gap: 1.2em; align-items: start; }
.beside > * { min-width: 0; margin: 0.6em 0 0; }
.beside table { width: 100%; margin: 0; font-size: 0.85em; }
.beside :is(th, td) { padding-inline: 0.4em; }
.note { color: #4b535c; font-size: 0.85em; }
.signatures { display: grid; grid-template-columns: 1fr 1fr; gap: 2em; margin-top: 3.2em; }
.signatures p { margin: 0; border-top: 1px solid #1f2328; color: #4b535c; font-size: 0.85em; }
hr { margin: 2.5em 0; border: 0; }
figure { margin: 1.4em 0; }
figure > svg { display: block; max-width: 100%; height: auto; }
figcaption { color: #4b535c; font-size: 0.92em; }
figcaption b, caption { color: #1f2328; font-weight: 600; }
table { margin: 1em 0; border-collapse: collapse; font-size: 0.92em; }
caption { padding-bottom: 0.3em; text-align: left; }
th, td { padding: 0.2em 0.7em; border-bottom: 1px solid #e4e7eb; text-align: left; vertical-align: top; }
th { border-color: #70777f; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
pre { padding: 0.8em 1em; border: 1px solid #e4e7eb; background: #f8f9fa; font-size: 0.88em; white-space: pre-wrap; }
@media screen and (max-width: 40rem) { .beside { display: block; } }
@page { margin: 15mm 18mm; }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 9pt; line-height: 1.4; }
  td { padding-block: 0.05em; }
  h1 { margin-top: 0; font-size: 1.6em; }
  h2 { margin-top: 1em; }
  hr { margin: 0; break-after: page; }
  body > figure > svg { max-width: 135mm; }
  h2, caption { break-after: avoid; }
  figure, tr, table:not(:has(tr:nth-child(12))), pre, .callout, .signatures { break-inside: avoid; }
}
`;

/** Returns a self-contained page with no scripts or external resources. */
export function renderHtmlReport(report: Report): string {
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<head>',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    renderTextTag('title', report.summary.title),
    renderTag('style', {}, STYLE),
    '</head>',
    '<body>',
    ...buildReportBlocks(report).map(renderBlock),
    '</body>',
    '</html>\n',
  ].join('\n');
}

function renderBlock(block: ReportBlock): string {
  switch (block.kind) {
    case 'heading':
      return renderTextTag(`h${block.level}`, block.text);
    case 'paragraph':
      return renderTextTag('p', block.text);
    case 'callout':
      return renderTextTag('p', block.text, { class: `callout ${block.variant}` });
    case 'code':
      return renderTag('pre', {}, renderTag('code', {}, escapeMarkup(sanitizeMultiline(block.text))));
    case 'table':
      return renderTable(block.table);
    case 'chart':
      return renderChart(block.chart);
    case 'metadata': {
      const entries = block.metadata.map(([name, value]) => renderTextTag('dt', name) + renderTextTag('dd', value));
      return renderTag('dl', {}, ...entries);
    }
    case 'side-by-side': {
      const table = renderTag('div', {}, renderTable(block.table));
      return renderTag('div', { class: 'beside' }, table, renderChart(block.chart, SIDE_CHART_WIDTH_PX));
    }
    case 'signatures': {
      const lines = block.signers.map((signer) => renderTextTag('p', `${signer}: name, signature and date`));
      return renderTag('div', { class: 'signatures' }, ...lines);
    }
    case 'page-break':
      return '<hr>';
  }
}

function renderTable(table: Table): string {
  const classes = table.columns.map((_, column): Record<string, string> =>
    isNumericColumn(table, column) ? { class: 'number' } : {},
  );
  const renderRow = (name: string, cells: string[]): string =>
    renderTag('tr', {}, ...cells.map((cell, column) => renderTextTag(name, cell, classes[column])));
  const note = table.note ? renderTextTag('p', table.note, { class: 'note' }) : '';
  const caption = table.title && renderTextTag('caption', table.title);
  const head = renderTag('thead', {}, renderRow('th', table.columns));
  const body = renderTag('tbody', {}, table.rows.map((cells) => renderRow('td', cells)).join('\n'));
  return renderTag('table', {}, caption, head, body) + note;
}

function renderChart(chart: Chart, width?: number): string {
  const caption = renderTextTag('b', `${chart.title}. `) + renderTextTag('span', chart.caption);
  return renderTag('figure', {}, renderChartSvg(chart, { width }), renderTag('figcaption', {}, caption));
}
