import type { Chart } from '../chart';
import type { Table } from '../summary';
import { escapeMarkdown } from './markdown';
import { isNumericColumn } from './table-layout';
import { sanitizeMultiline } from './sanitize';
import { buildReportBlocks, formatGeneratorTag, type ReportBlock, type Report } from './report';
import { renderChartSvg } from './svg';

export interface RenderedReport {
  content: string;
  /** Files to write to the report's directory. */
  files: { name: string; content: string }[];
}

const SIGNATURE_COLUMNS = ['', 'Name', 'Signature', 'Date'];

/** Returns the Markdown text and one SVG file per chart, since GitHub and markdown-it do not render inline SVG. */
export function renderMarkdownReport(report: Report, name: string): RenderedReport {
  const blocks = buildReportBlocks(report);
  const getFileName = ({ id }: Chart): string => `${name}.${id}.svg`;
  const description = formatGeneratorTag(report.version);
  const charts = blocks.flatMap((block) => ('chart' in block ? block.chart : []));
  const files = charts.map((chart) => ({ name: getFileName(chart), content: renderChartSvg(chart, { description }) }));
  return { content: `${blocks.map((block) => renderBlock(block, getFileName)).join('\n\n')}\n`, files };
}

function renderBlock(block: ReportBlock, getFileName: (chart: Chart) => string): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${escapeMarkdown(block.text)}`;
    case 'paragraph':
      return escapeMarkdown(block.text);
    case 'callout':
      return `> ${escapeMarkdown(block.text)}`;
    case 'code':
      return renderCodeBlock(sanitizeMultiline(block.text));
    case 'table':
      return renderTable(block.table);
    case 'metadata':
      return block.metadata
        .map(([name, value]) => `- **${escapeMarkdown(name).trim()}:** ${escapeMarkdown(value)}`)
        .join('\n');
    case 'chart':
      return renderChart(block.chart, getFileName(block.chart));
    case 'side-by-side':
      return `${renderTable(block.table)}\n\n${renderChart(block.chart, getFileName(block.chart))}`;
    case 'signatures':
      return renderTable({
        title: '',
        columns: SIGNATURE_COLUMNS,
        rows: block.signers.map((signer) => [signer, '', '', '']),
      });
    case 'page-break':
      return '---';
  }
}

function renderChart({ title, caption }: Chart, file: string): string {
  const name = escapeMarkdown(title).trim();
  return `![${name}](<${encodeURIComponent(file)}>)\n\n**${name}.** ${escapeMarkdown(caption)}`;
}

/** The fence is longer than any run of backticks in `text`, so `text` cannot close it. */
function renderCodeBlock(text: string): string {
  const maxRunLength = (text.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2);
  const fence = '`'.repeat(maxRunLength + 1);
  return `${fence}yaml\n${text}\n${fence}`;
}

function renderTable(table: Omit<Table, 'id'>): string {
  const renderRow = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const [header, ...rows] = [table.columns, ...table.rows].map((cells) => renderRow(cells.map(escapeMarkdown)));
  const alignment = renderRow(table.columns.map((_, column) => (isNumericColumn(table, column) ? '--:' : '---')));
  const title = table.title ? [`**${escapeMarkdown(table.title).trim()}**\n`] : [];
  const note = table.note ? [`\n${escapeMarkdown(table.note)}`] : [];
  return [...title, header, alignment, ...rows, ...note].join('\n');
}
