import type { UnsolvableProblemError } from '../../core/index';
import { DataError, MissingColumnError, type DataQuickFix } from '../../data/error';
import type { Diagnostic, Fix } from '../../spec/diagnostic';
import type { SpecDocument } from '../../spec/spec';
import { findClosestMatch } from '../../spec/suggest';
import { quoteText } from '../../spec/format';
import { toYamlScalar } from '../../spec/yaml/tree';
import { createError } from './constructors';

type RunError = DataError | UnsolvableProblemError;

/** Pass null for `file` if `error.message` already names the file. */
export function toDataDiagnostic(document: SpecDocument, file: string | null, error: RunError): Diagnostic {
  const rowText = error instanceof DataError && error.row !== null ? `, row ${error.row}` : '';
  const message = file === null ? error.message : `${file}${rowText}: ${error.message}`;
  const fixes = error instanceof DataError ? buildDataFixes(document, error) : [];
  return createError(error.code, document.getSpan(error.key, 'data.file', 'data'), message, fixes);
}

function buildDataFixes(document: SpecDocument, error: DataError): Fix[] {
  const quickFixes = error instanceof MissingColumnError ? suggestNearestColumn(document, error) : error.quickFixes;
  return quickFixes.map(({ title, set = {}, rename = {} }) => ({
    title,
    edits: [
      ...Object.entries(rename).flatMap(([key, name]) => document.renameKey(key, name) ?? []),
      ...Object.entries(set).map(([key, value]) => document.setValue(key, toYaml(value, false))),
    ],
  }));
}

/** Replaces a missing column with the most similar name: in a value, a list item or, as under `where`, a key. */
function suggestNearestColumn({ spec }: SpecDocument, error: MissingColumnError): DataQuickFix[] {
  const { columnName, availableNames, key } = error;
  const name = findClosestMatch(columnName, availableNames);
  if (!name || !spec?.data) return [];
  const title = `Read the column ${quoteText(name)}`;
  if (/^data\.(where|skip|event|baseline\.where)\./.test(key)) return [{ title, rename: { [key]: name } }];
  const { clock, column, joinedColumns } = spec.data;
  const columns =
    key === 'data.clock' && clock ? clock : key === 'data.times' ? [column, ...joinedColumns] : [columnName];
  return [{ title, set: { [key]: columns.map((each) => (each === columnName ? name : each)) } }];
}

/** Serializes `value` as YAML, a one-item list as its item. `inFlow` is true inside brackets or braces. */
function toYaml(value: NonNullable<DataQuickFix['set']>[string], inFlow: boolean): string {
  if (typeof value === 'string') return !inFlow ? value : value === '' ? '""' : toYamlScalar(value, true);
  if (!Array.isArray(value)) {
    const entries = Object.entries(value).map(([name, cells]) => `${toYamlScalar(name, true)}: ${toYaml(cells, true)}`);
    return `{ ${entries.join(', ')} }`;
  }
  const items = value as readonly string[];
  return items.length === 1 ? toYaml(items[0], inFlow) : `[${items.map((item) => toYaml(item, true)).join(', ')}]`;
}
