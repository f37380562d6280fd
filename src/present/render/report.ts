import type { Chart } from '../chart';
import type { ResultQuantity, Section, Summary, Table } from '../summary';
import { truncateTable, isNumericColumn } from './table-layout';
import { formatQuantity } from './quantities';

export interface Report {
  summary: Summary;
  /** Name-value pairs for the first page: hypotheses, data file and dates. */
  metadata: [name: string, value: string][];
  specText: string;
  /** Paragraphs that describe the method; `sources` lists the works that they cite. */
  method: string[];
  sources: string[];
  /** Seqtest's version. */
  version: string;
}

/** A format-independent element of a report. All strings are plain text. */
export type ReportBlock =
  | { kind: 'heading'; level: 1 | 2; text: string }
  | { kind: 'paragraph' | 'code'; text: string }
  | { kind: 'callout'; text: string; variant: NonNullable<Summary['verdictTone']> | 'warning' }
  | { kind: 'table'; table: Table }
  | { kind: 'metadata'; metadata: Report['metadata'] }
  | { kind: 'chart'; chart: Chart }
  /** Stacked in formats that have no columns. */
  | { kind: 'side-by-side'; table: Table; chart: Chart }
  | { kind: 'signatures'; signers: string[] }
  | { kind: 'page-break' };

/** Keeps the first page's table no taller than the chart next to it. */
const MAX_FRONT_PAGE_ROWS = 14;
/** Longer tables move to the appendix, since they would delay the rest of the report by pages. */
const MAX_INLINE_ROWS = 40;

/** Returns the text that marks a report or chart file as generated, so that a later export may overwrite it. */
export function formatGeneratorTag(version: string): string {
  return `Made with Seqtest ${version}.`;
}

export function buildReportBlocks(report: Report): ReportBlock[] {
  const { summary, specText, method, sources, version } = report;
  const { plan, notices, quantities } = summary;
  const appliedLimits = summary.sections.flatMap(({ tables }) => tables).find(({ id }) => id === 'used-limits');
  const limits = appliedLimits ?? plan;
  // The first page shows the data's path if there are data, otherwise the boundary.
  const chart = summary.sections.find(({ id }) => id === 'run' || id === 'plan')?.charts[0];
  const sections = summary.sections.map((section) => ({
    ...section,
    tables: section.tables.filter((table) => table !== limits),
    charts: section.charts.filter((candidate) => candidate !== chart),
  }));
  const appendixTables = [
    ...(limits && (limits.rows.length > MAX_FRONT_PAGE_ROWS || isWideTable(limits)) ? [limits] : []),
    ...(appliedLimits && plan ? [plan] : []),
    ...sections.flatMap(({ tables }) => tables.filter(isLongTable)),
  ];
  const notes = notices.flatMap(({ severity, text }) => (severity === 'information' ? [text] : []));
  return [
    ...buildFrontPage(report, limits, chart),
    { kind: 'page-break' },
    ...withHeading('Notes', toParagraphBlocks(notes)),
    ...sections.flatMap(toSectionBlocks),
    ...withHeading('Further figures', toQuantityBlocks(quantities)),
    ...withHeading('Spec', [{ kind: 'code', text: specText.replace(/^\ufeff/, '').trimEnd() }]),
    ...withHeading('Method', toParagraphBlocks([...method, formatGeneratorTag(version)])),
    ...withHeading('Sources', toParagraphBlocks(sources)),
    ...withHeading('Tables in full', toTableBlocks(appendixTables)),
  ];
}

/** Returns the first page, which has everything that a customer needs to sign off. */
function buildFrontPage({ summary, metadata }: Report, limits: Table | null, chart: Chart | undefined): ReportBlock[] {
  const { title, rule, verdict, verdictTone, notices, keyQuantities } = summary;
  const warnings = notices.filter(({ severity }) => severity === 'warning');
  const table =
    limits && !isWideTable(limits) ? truncateTable(limits, MAX_FRONT_PAGE_ROWS, 'all are at the end') : null;
  const columns = keyQuantities.map(({ label }) => label);
  const keyQuantityTable = { id: 'key-figures', title: '', columns, rows: [keyQuantities.map(formatQuantity)] };
  const ruleParagraphs = [rule.join(' '), ...(limits && !table ? [formatAppendixReference(limits)] : [])];
  return [
    { kind: 'heading', level: 1, text: title },
    ...(verdict && verdictTone ? [{ kind: 'callout' as const, text: verdict, variant: verdictTone }] : []),
    ...warnings.map(({ text }): ReportBlock => ({ kind: 'callout', text: `Warning: ${text}`, variant: 'warning' })),
    { kind: 'metadata', metadata },
    ...withHeading('The rule', toParagraphBlocks(ruleParagraphs)),
    ...toTableBlocks(keyQuantities.length > 0 ? [keyQuantityTable] : []),
    ...(table && chart
      ? [{ kind: 'side-by-side' as const, table, chart }]
      : [...toTableBlocks(table ? [table] : []), ...toChartBlocks(chart ? [chart] : [])]),
    { kind: 'signatures', signers: ['Prepared by', 'Approved by'] },
  ];
}

function withHeading(heading: string, blocks: ReportBlock[]): ReportBlock[] {
  return blocks.length > 0 ? [{ kind: 'heading', level: 2, text: heading }, ...blocks] : [];
}

function toParagraphBlocks(texts: string[]): ReportBlock[] {
  return texts.map((text) => ({ kind: 'paragraph', text }));
}

function toSectionBlocks(section: Section): ReportBlock[] {
  const { title, charts, tables } = section;
  return withHeading(title, [
    ...toParagraphBlocks(section.paragraphs),
    ...toChartBlocks(charts),
    ...toTableBlocks(tables.filter((table) => !isLongTable(table))),
    ...toParagraphBlocks(tables.filter(isLongTable).map(formatAppendixReference)),
  ]);
}

function formatAppendixReference({ title }: Table): string {
  return `The table “${title}” is at the end.`;
}

/** A table with a text column needs the full page width. */
function isWideTable(table: Table): boolean {
  return table.columns.some((_, column) => !isNumericColumn(table, column));
}

function isLongTable({ rows }: Table): boolean {
  return rows.length > MAX_INLINE_ROWS;
}

function toChartBlocks(charts: Chart[]): ReportBlock[] {
  return charts.map((chart) => ({ kind: 'chart', chart }));
}

function toTableBlocks(tables: Table[]): ReportBlock[] {
  return tables.map((table) => ({ kind: 'table', table }));
}

function toQuantityBlocks(quantities: ResultQuantity[]): ReportBlock[] {
  if (quantities.length === 0) return [];
  const rows = quantities.map((quantity) => [quantity.label, formatQuantity(quantity), quantity.explanation]);
  return toTableBlocks([{ id: 'quantities', title: '', columns: ['Figure', 'Value', 'Meaning'], rows }]);
}
