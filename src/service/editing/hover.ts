import { findFormulaFunction } from '../../formula/functions';
import { tokenizeFormula } from '../../formula/tokens';
import { formatNumber } from '../../numerics/format';
import { escapeMarkdown } from '../../present/render/markdown';
import { formatQuantity } from '../../present/render/quantities';
import type { ResultQuantity, Summary } from '../../present/summary';
import { containsSpan, type Span } from '../../spec/diagnostic';
import type { SpecField } from '../../spec/layout';
import type { SpecSource } from '../../spec/read';
import type { SpecAnalysis } from '../job';
import { formatKeyDocumentation } from './documentation';
import { findParamReferenceAt, findParamReferences } from './params';

export interface SpecHover {
  span: Span;
  markdown: string;
}

/** `analysis` is null while it is running. `solveLink` is the URI of a link that opens the panel. */
export function getHover(
  source: SpecSource,
  offset: number,
  analysis: SpecAnalysis | null,
  solveLink?: string,
): SpecHover | null {
  const summary = analysis?.summary ?? null;
  const reference = findParamReferenceAt(source, offset);
  if (reference) return createHover(reference, describeParam(source, reference.name, summary));
  const functionHover = getFunctionHover(source, offset);
  if (functionHover) return functionHover;
  const field = findFieldAt(source, offset);
  if (!field) return null;
  const span = offset <= field.key.end ? field.key : field.valueSpan;
  if (field.path === 'model') return createHover(span, buildResultPreview(field, analysis, solveLink));
  return createHover(span, [describeField(field), formatQuantityTable(findDependentQuantities([field.path], summary))]);
}

function createHover({ start, end }: Span, paragraphs: readonly string[]): SpecHover {
  return { span: { start, end }, markdown: paragraphs.filter(Boolean).join('\n\n') };
}

/** Returns the innermost field whose key, or whose value unless it is a mapping, contains `offset`. */
function findFieldAt({ reader }: SpecSource, offset: number): SpecField | undefined {
  const position = { start: offset, end: offset };
  return [...reader.structure.fields.values()].findLast(
    ({ key, value, valueSpan }) =>
      containsSpan(key, position) || (value.kind !== 'mapping' && containsSpan(valueSpan, position)),
  );
}

function describeField({ path, definition, value }: SpecField): string {
  const choice = value.kind === 'scalar' && definition.suggestions?.[value.text] ? value.text : null;
  const choiceText = choice ? `\n\n\`${choice}\`: ${definition.suggestions?.[choice]}` : '';
  return `**${escapeMarkdown(path)}**: ${formatKeyDocumentation(definition)}${choiceText}`;
}

function buildResultPreview(field: SpecField, analysis: SpecAnalysis | null, solveLink?: string): string[] {
  const summary = analysis?.summary;
  if (!summary)
    return [describeField(field), analysis ? 'The result shows here once the errors are fixed.' : 'Solving…'];
  const warnings = summary.notices.filter(({ severity }) => severity === 'warning');
  const ruleText = summary.rule.map(escapeMarkdown).join(' ');
  const quantitiesText = summary.keyQuantities
    .map((quantity) => `${escapeMarkdown(quantity.label)}: **${escapeMarkdown(formatQuantity(quantity))}**`)
    .join(' · ');
  // A hover has little height and scrolls, so the link comes first and, if there is a verdict, the rule comes last.
  return [
    `**${escapeMarkdown(summary.title)}**${solveLink ? ` · [Open the full result](${solveLink})` : ''}`,
    escapeMarkdown(summary.verdict ?? ''),
    ...warnings.map(({ text }) => `**Warning:** ${escapeMarkdown(text)}`),
    ...(summary.verdict ? [quantitiesText, ruleText] : [ruleText, quantitiesText]),
  ];
}

function describeParam(source: SpecSource, name: string, summary: Summary | null): string[] {
  const value = source.paramContext.getParam(name);
  const references = findParamReferences(source, name).slice(0, 100);
  const paths = [...source.reader.structure.fields.values()]
    .filter(({ value }) => value.kind !== 'mapping' && references.some((reference) => containsSpan(value, reference)))
    .map(({ path }) => path);
  return [
    `**${escapeMarkdown(name)}**${Number.isNaN(value) ? '' : ` = ${formatNumber(value, 10)}`}`,
    `A param, ${paths.length > 0 ? `used in ${paths.map(escapeMarkdown).join(', ')}` : 'which no formula uses'}.`,
    formatQuantityTable(findDependentQuantities(paths, summary)),
  ];
}

function getFunctionHover({ reader: { formulas } }: SpecSource, offset: number): SpecHover | null {
  const position = { start: offset, end: offset + 1 };
  const scalar = formulas.parsedFormulas.find((site) => containsSpan(site.scalar, position))?.scalar;
  if (!scalar) return null;
  for (const token of tokenizeFormula(scalar.text)) {
    const entry = findFormulaFunction(token.text);
    const span = entry && formulas.getSourceSpan(scalar, token);
    if (entry && span && containsSpan(span, position))
      return createHover(span, [`\`${entry.signature}\`: ${entry.documentation}`]);
  }
  return null;
}

function findDependentQuantities(paths: readonly string[], summary: Summary | null): ResultQuantity[] {
  const isSameOrNested = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
  return [...(summary?.keyQuantities ?? []), ...(summary?.quantities ?? [])].filter((quantity) =>
    quantity.drivenBy.some((key) => paths.some((path) => isSameOrNested(key, path))),
  );
}

function formatQuantityTable(quantities: readonly ResultQuantity[]): string {
  const rows = quantities.map(
    (quantity) => `| ${escapeMarkdown(quantity.label)}&emsp; | ${escapeMarkdown(formatQuantity(quantity))} |`,
  );
  return rows.length > 0 ? ['| Result | |', '|:--|:--|', ...rows].join('\n') : '';
}
