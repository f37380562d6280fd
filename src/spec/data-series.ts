// Reads the observation column and its exposure, for `data` and for `data.baseline`.
import type { DataKind, RowFilter, DataSeries } from '../data/request';
import { formatList } from '../numerics/format';
import { readColumnOrNumber, readRowFilter } from './data-values';
import { POSITIVE, type NumberDomain } from './domains';
import type { SpecReader } from './reader';
import type { KeyPath } from './schema';

export const COUNT_KINDS = ['counts', 'totals', 'counter'] as const;

/** Returns the one of `kinds` that `section` has as a key. Null if it has none or several. */
export function readDataKind<Kind extends DataKind>(
  reader: SpecReader,
  section: DataSeries['section'] | `${DataSeries['section']}.exposure`,
  kinds: readonly Kind[],
  isRequired = true,
): Kind | null {
  const toKeyPath = (kind: Kind): KeyPath => `${section}.${kind}` as KeyPath;
  const [kind, ...others] = kinds.filter((candidate) => reader.hasKey(toKeyPath(candidate)));
  for (const other of others) {
    const message = `${section} reads one column, but both ${kind} and ${other} are given.`;
    reader.forbidKey(toKeyPath(other), 'conflict', message);
  }
  if (!kind && isRequired) {
    const getExample = (name: Kind): string => (name === 'event' ? '{ column: value }' : 'column');
    const choices = kinds.map((name) => [toKeyPath(name), getExample(name)] as const);
    const message = `${section} needs the column to read, as ${formatList(kinds, 'or')}.`;
    reader.structure.reportMissingKey(section, message, ...choices);
  }
  return others.length > 0 ? null : (kind ?? null);
}

type SeriesExposure = Pick<DataSeries, 'exposure' | 'cumulativeExposure'>;

export function readExposure(reader: SpecReader, section: DataSeries['section'], domain: NumberDomain): SeriesExposure {
  const key = `${section}.exposure` as const;
  if (reader.getField(key)?.value.kind !== 'mapping') {
    return { exposure: readColumnOrNumber(reader, key, domain), cumulativeExposure: null };
  }
  const kind = readDataKind(reader, key, ['totals', 'counter']);
  return { exposure: kind && reader.getText(`${key}.${kind}`), cumulativeExposure: kind };
}

export function readBaseline(reader: SpecReader): DataSeries | null {
  const section = 'data.baseline';
  if (!reader.hasKey(section)) {
    const message = "data needs baseline: the column of the other arm's events.";
    reader.structure.reportMissingKey('data', message, [section, '{ counts: column }']);
    return null;
  }
  const kind = readDataKind(reader, section, COUNT_KINDS);
  const column = kind ? (reader.getText(`${section}.${kind}`) ?? '') : '';
  if (COUNT_KINDS.some((candidate) => reader.getText(`data.${candidate}`)?.toLowerCase() === column.toLowerCase())) {
    const message =
      'Both arms name the same column. If each arm has rows of its own, give data.baseline.where instead.';
    reader.report('conflict', `${section}.${kind}` as KeyPath, message);
  }
  const withoutExposure = (['data', section] as const).filter((path) => !reader.hasKey(`${path}.exposure`));
  if (withoutExposure.length === 1) {
    const message = "A row's share comes from the exposure of both arms. Give both, or neither for the spec's share.";
    reader.structure.reportMissingKey(withoutExposure[0], message, [`${withoutExposure[0]}.exposure`, 'column']);
  }
  return kind && { section, kind, column, ...readExposure(reader, section, POSITIVE) };
}

/** Returns the baseline's row filter: `data.baseline.where`, plus the conditions of `where` on other columns. */
export function readBaselineFilter(reader: SpecReader, where: RowFilter): RowFilter {
  const baselineWhere = readRowFilter(reader, 'data.baseline.where');
  for (const name of [...COUNT_KINDS, 'exposure'] as const) {
    const message = "With data.baseline.where, the baseline is read from the new arm's columns.";
    reader.forbidKey(`data.baseline.${name}`, 'conflict', message);
  }
  if (!reader.hasKey('data.clock')) {
    const message = "data needs clock, to pair the two arms' rows.";
    reader.structure.reportMissingKey('data', message, ['data.clock', 'column']);
  }
  const [newArm, baseline] = [toLowerCaseFilter(where), toLowerCaseFilter(baselineWhere)];
  const areArmsDisjoint = [...baseline].some(([name, values]) => newArm.get(name)?.isDisjointFrom(values));
  if (!areArmsDisjoint) {
    const message = "data.where must choose the new arm's rows by the same column, with other values.";
    reader.report('conflict', 'data.baseline.where', message);
  }
  const shared = Object.entries(where).filter(([name]) => !baseline.has(name.toLowerCase()));
  return { ...Object.fromEntries(shared), ...baselineWhere };
}

function toLowerCaseFilter(filter: RowFilter): Map<string, Set<string>> {
  const toLowerCase = (text: string): string => text.toLowerCase();
  return new Map(Object.entries(filter).map(([name, values]) => [toLowerCase(name), new Set(values.map(toLowerCase))]));
}
