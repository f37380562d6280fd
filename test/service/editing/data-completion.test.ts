import { expect, test } from 'vitest';
import { prepareCompletion } from '../../../src/service/editing/completion';
import { createDataSource } from '../../data/read-helpers';
import { parseCursorMarker } from './cursor';

const CSV = `Export\n\nSeries,Time (s),n\n${'stable,1,0\n'.repeat(500)}"canary, eu",1,3\nSTABLE,2,0\n`;

function getDataCompletions(keys: string, csv = CSV) {
  const { dataFile, getItems } = prepareCompletion(
    ...parseCursorMarker(`model: poisson\ndata:\n  file: a.csv\n  ${keys}`),
  );
  return getItems(dataFile ? createDataSource(csv) : undefined)
    .filter(({ detail }) => detail?.includes('data.csv'))
    .map(({ text }) => text);
}

test.each([
  ['clock: ‸', ['Series', 'Time (s)', 'n']],
  ['clock: [Series, ‸]', ['Series', 'Time (s)', 'n']],
  ['exposure: { totals: ‸ }', ['Series', 'Time (s)', 'n']],
  ['where: { ‸ }', ['Series: ', 'Time (s): ', 'n: ']],
  ['where: { n: 3, ‸ }', ['Series: ', 'Time (s): ']],
  ['where: { series: ‸ }', ['stable', '"canary, eu"']],
  ['event:\n    Series: ‸', ['stable', 'canary, eu']],
  ['skip: { Series: [stable, ‸] }', ['stable', '"canary, eu"']],
  ['where: { nothing: ‸ }', []],
  ['time_zone: ‸', []],
])('at %j the file offers %j', (keys, expected) => expect(getDataCompletions(keys)).toEqual(expected));

test('a malformed file yields no values and does not throw', () => {
  expect(getDataCompletions('where: { a: ‸ }', 'a,b\n1,2\n"x,3\n')).toEqual([]);
});
