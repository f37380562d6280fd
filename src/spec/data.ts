import type { DataKind, DataRequest, ValidationCheck, MeasureKind, DataSeries } from '../data/request';
import { formatList } from '../numerics/format';
import { COUNT_KINDS, readBaseline, readBaselineFilter, readExposure, readDataKind } from './data-series';
import { readColumnOrNumber, readRowFilter, readTimePoint, getFieldTexts } from './data-values';
import { ANY_NUMBER, POSITIVE, type NumberDomain } from './domains';
import type { SpecReader } from './reader';
import type { KeyPath } from './schema';
import { VALIDATION_CHECKS } from './schema-data';
import { quoteText } from './format';

const KINDS_BY_MEASURE: Record<MeasureKind, readonly DataKind[]> = {
  events: ['times', 'gaps', ...COUNT_KINDS],
  signal: ['values', 'means', 'totals', 'counter'],
  trials: ['event', ...COUNT_KINDS],
  arms: [...COUNT_KINDS, 'event'],
};
/** Exact: unlike `createIntegerDomain`, it has no tolerance for floating-point error. */
const POSITIVE_INTEGER: NumberDomain = {
  contains: (value) => value >= 1 && Number.isInteger(value),
  description: 'a whole number above 0',
};

/** `fileOverride` replaces `data.file`. */
export function readData(reader: SpecReader, fileOverride?: string): DataRequest | null {
  if (!reader.hasKey('data')) return null;
  const { measure } = reader.structure.specModel;
  const hasFile = fileOverride !== undefined || reader.hasKey('data.file');
  if (!hasFile) reader.structure.reportMissingKey('data', 'data needs file.', ['data.file', 'data.csv']);
  const kind = readDataKind(reader, 'data', KINDS_BY_MEASURE[measure], hasFile);
  if (!kind) return null;
  forbidUnusedKeys(reader, kind, measure);
  const event = reader.hasKey('data.event') ? readRowFilter(reader, 'data.event') : null;
  const [column = '', ...joinedColumns] =
    kind === 'event' ? Object.keys(event ?? {}).slice(0, 1) : getFieldTexts(reader.getField(`data.${kind}`));
  const exposure = readExposure(reader, 'data', measure === 'trials' ? POSITIVE_INTEGER : POSITIVE);
  const series: DataSeries = { section: 'data', kind, column, ...exposure };
  const where = readRowFilter(reader, 'data.where');
  const hasBaseline = measure === 'arms' && kind !== 'event';
  const baselineWhere = hasBaseline && reader.hasKey('data.baseline.where') ? readBaselineFilter(reader, where) : null;
  const getKeyword = <Keyword>(key: KeyPath): Keyword | null => reader.getText(key) as Keyword | null;
  return {
    file: fileOverride ?? reader.getText('data.file') ?? '',
    measure,
    ...series,
    joinedColumns,
    baseline: baselineWhere ? series : hasBaseline ? readBaseline(reader) : null,
    baselineWhere,
    intensity: readColumnOrNumber(reader, 'data.intensity', ANY_NUMBER),
    units: readColumnOrNumber(reader, 'data.units', POSITIVE_INTEGER),
    where,
    skip: readRowFilter(reader, 'data.skip'),
    event,
    clock: reader.hasKey('data.clock') ? getFieldTexts(reader.getField('data.clock')) : null,
    order: getKeyword('data.order'),
    ...readTimeWindow(reader, kind),
    timeUnit: reader.getText('time_unit'),
    timeZone: reader.getText('data.time_zone'),
    dates: getKeyword('data.dates'),
    decimal: getKeyword('data.decimal'),
    percent: getKeyword('data.percent'),
    missing: getFieldTexts(reader.getField('data.missing')),
    asIs: readDisabledChecks(reader),
    looks: getKeyword<'rows'>('data.looks') ?? 'planned',
    final: reader.getText('data.final') === 'true',
  };
}

/** Reports the keys that have no effect for `kind`. */
function forbidUnusedKeys(reader: SpecReader, kind: DataKind, measure: MeasureKind): void {
  const hasClock = reader.hasKey('data.clock') && kind !== 'gaps';
  const hasEventTimes = kind === 'times' || kind === 'gaps';
  const rules: [name: string, isApplicable: boolean, requirement: string][] = [
    ['exposure', !hasEventTimes && kind !== 'event', 'rows that hold an amount, such as counts'],
    ['start', kind === 'times' || hasClock, 'times, or with a clock for rows'],
    ['end', hasEventTimes || hasClock, 'times or gaps, or with a clock for rows'],
    ['units', kind === 'times', 'times'],
    ['event', kind === 'times' || measure !== 'events', 'times'],
    ['baseline', kind !== 'event', 'counts, totals or counter'],
    ['clock', kind !== 'times', 'the other kinds, since times are a clock already'],
    ['order', kind !== 'times' && !reader.hasKey('data.clock'), 'rows that have no clock'],
    ['looks', !hasEventTimes, 'rows that hold an amount, such as counts'],
  ];
  for (const [name, isApplicable, requirement] of rules) {
    const message = `data.${name} has no effect here. It goes with ${requirement}.`;
    if (!isApplicable) reader.forbidKey(`data.${name}` as KeyPath, 'no-effect', message);
  }
}

function readTimeWindow(reader: SpecReader, kind: DataKind): Pick<DataRequest, 'start' | 'end'> {
  if (kind === 'times' && !reader.hasKey('data.start')) {
    const message = 'With times, data needs start: when watching began. The wait for the first event is evidence too.';
    reader.structure.reportMissingKey('data', message, ['data.start', '0']);
  }
  const [start, end] = [readTimePoint(reader, 'data.start'), readTimePoint(reader, 'data.end')];
  const origin = kind === 'gaps' ? 0 : start;
  if (typeof origin === 'number' && typeof end === 'number' && end < origin)
    reader.report('out-of-range', 'data.end', 'data.end must not come before the start of watching.');
  if (kind === 'gaps' && typeof end === 'string')
    reader.report('wrong-kind', 'data.end', 'With gaps, data.end is a number: how long watching lasted.');
  return { start, end };
}

function readDisabledChecks(reader: SpecReader): ValidationCheck[] {
  const names = getFieldTexts(reader.getField('data.as_is'));
  const known = Object.keys(VALIDATION_CHECKS) as (keyof typeof VALIDATION_CHECKS)[];
  const unknown = names.find((name) => !Object.hasOwn(VALIDATION_CHECKS, name));
  if (unknown !== undefined) {
    const message = `data.as_is takes ${formatList(known, 'or')}, not ${quoteText(unknown)}.`;
    reader.report('unknown-keyword', 'data.as_is', message);
  }
  return known.filter((name) => names.includes(name));
}
