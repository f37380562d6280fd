import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { getReadError, readData } from './read-helpers';

const TIMES = { kind: 'times', start: 10 } as const;
const DATES = { kind: 'times', start: '2024-02-28', timeUnit: 'hours' } as const;

describe('event times', () => {
  it('counts the excluded rows', () => {
    const text = 'id,x\na,9\nb,10\nc,\nd,12\ne,13\nf,21\n';
    const { times, rowCounts, end } = readData(text, { ...TIMES, end: 20, asIs: ['empty-cells'] }, 2);
    expect({ times, end }).toEqual({ times: [0, 2], end: 10 });
    expect({ ...rowCounts }).toEqual({ used: 2, ignored: 1, empty: 1, beforeStart: 1, afterEnd: 1, lastRow: 5 });
  });

  it('sorts them, and reports the row of the last one used', async () => {
    const property = fc.property(fc.array(fc.integer({ min: 10, max: 20 })), fc.nat(12), (values, maxObservations) => {
      const { times, rowCounts } = readData(['x', ...values].join('\n'), TIMES, maxObservations);
      const sorted = values.map((value, index) => [value - 10, index + 2]).sort((a, b) => a[0] - b[0]);
      const used = sorted.slice(0, maxObservations);
      expect(times).toEqual(used.map(([time]) => time));
      expect([rowCounts.lastRow, rowCounts.ignored]).toEqual([used.at(-1)?.[1] ?? null, values.length - used.length]);
    });
    await fc.assert(property, { seed: 1 });
  });

  it.each([
    ['2024-03-01', 48],
    ['2024-02-29T06:30', 30.5],
    ['2024-02-29 06:30:00Z', 30.5],
    ['2024/2/29 6:30:00 UTC', 30.5],
    ['2/29/2024 6:30 AM', 30.5],
    ['02/29/24 12:30:00 am', 24.5],
    ['02/29/24 12:30 p.m.', 36.5],
    ['29.02.2024 06:30', 30.5],
    ['29-Feb-24 06:30', 30.5],
    ['"Feb 29, 2024 @ 06:30:00.000"', 30.5],
    ['"Thu, 29 Feb 2024 06:30:00 GMT"', 30.5],
    ['"Friday, March 1st, 2024"', 48],
    ['1. März 2024', 48],
    ['01. Mrz 24', 48],
    ['2024-W10', 120],
    ['20240301', 48],
    ['1709188200', 30.5],
    ['1709188200000', 30.5],
    ['1709188200000000', 30.5],
    ['45351.2708333333', 30.5],
    ['2024-02-28T00:00:00.000000036Z', 1e-11],
  ])('reads %s', (cell, hours) => expect(readData(`x\n${cell}\n`, DATES).times[0] / hours).toBeCloseTo(1, 14));

  it.each(['2024-02-29T12:00:00+05:30', '2024-02-28 22:30:00 -0800', '2024-02-29T07:30:00+01'])(
    'reads the offset of %s',
    (cell) => {
      expect(readData(`x\n${cell}\n`, { ...DATES, start: '2024-02-28T00:00Z' }).times).toEqual([30.5]);
      expect(getReadError(`x\n${cell}\n`, DATES)).toMatch(/^data-time-zone at 2/);
    },
  );

  it('takes a year as 365.25 days', () => {
    const overrides = { ...DATES, start: '2004-02-28', timeUnit: 'Years', end: '2012-02-28' };
    expect(readData('x\n2008-02-28\n', overrides)).toMatchObject({ times: [4], end: 8 });
  });

  it.each([
    ['2023-02-29', /^data-date at 2.*not a day of the calendar/],
    ['2024-13-01', /^data-date at 2.*not a day of the calendar/],
    ['2024-03-01 24:30', /^data-date at 2.*not a time of day/],
    ['01/03/2024', /^data-ambiguous at 2.*may mean 1 March 2024 or 3 January 2024/],
    ['25/03/2024\n03/26/2024', /^data-date at 3.*when read day-first/],
    ['2024-03-01 13:00 PM', /^data-date at 2.*not a time of day/],
    ['2024-03-01 10:00 CST', /^data-time-zone at 2.*several zones share/],
    ['1709188200\n1709188260000', /^data-date at 3.*no date of the kind/],
    ['45351.5\n1e30', /^data-date at 3.*no date of the kind/],
    ['900', /^data-date.*no epoch or spreadsheet times/],
    ['35000', /^data-date.*no epoch or spreadsheet times/],
    ['10:30', /^data-date at 2.*no day/],
    ['pump 1', /^data-date at 2.*not a date/],
  ])('rejects %s', (cell, expected) => expect(getReadError(`x\n${cell}\n`, DATES)).toMatch(expected));

  it('requires a unit that dates convert to, and an end consistent with the start', () => {
    expect(getReadError('x\n', { ...DATES, timeUnit: 'months' })).toMatch(/^data-time-unit/);
    expect(getReadError('x\n', { ...DATES, end: 5 })).toMatch(/^data-end/);
    expect(getReadError('x\n', { ...DATES, end: '2024-01-01' })).toMatch(/^data-end/);
  });

  it('rejects an invalid row even after the verdict', () => {
    expect(getReadError('x\n11\n12\nsoon\n', TIMES, 1)).toMatch(/^data-number at 4/);
  });
});

describe('gaps', () => {
  it('keeps an event that passes the end only by rounding', () => {
    const { times, rowCounts } = readData('x\n0.1\n0.2\n0.1\n', { kind: 'gaps', end: 0.3 });
    expect([times, rowCounts.afterEnd]).toEqual([[0.1, 0.3], 1]);
  });

  it('rejects an empty or negative gap', () => {
    expect(getReadError('id,x\na,1\nb,\n', { kind: 'gaps' })).toMatch(/^data-missing at 3/);
    expect(getReadError('x\n-1\n', { kind: 'gaps' })).toMatch(/^data-negative at 2/);
  });
});

describe('batches', () => {
  const COUNTS = { kind: 'counts', exposure: 'km' } as const;

  it('skips an empty cell together with its exposure', () => {
    const { batches, rowCounts } = readData('x,km\n1,2\n,3\n0,4\n', COUNTS);
    expect(batches.map(({ amount, length }) => [amount, length]).flat()).toEqual([1, 2, 0, 4]);
    expect(rowCounts.empty).toBe(1);
  });

  it('carries the exposure of rows with a missing total to the next row', () => {
    const { batches } = readData('x,dt,u\n1,1,1\n,1,2\n5,3,4\n', { kind: 'totals', exposure: 'dt', intensity: 'u' });
    expect(batches[1]).toEqual({ row: 4, amount: 4, length: 4, unobservedLength: 1, intensity: 3.5, share: NaN });
  });

  it.each([
    ['day,x\n2024-01-03,5\n2024-01-02,7\n2024-01-01,9\n', 'day', [9, 7, 5]],
    ['Year,x\n1970,5\n1969,7\n', 'Year', [7, 5]],
    ['day,checked,x\n2024-01-01,2024-02-02,5\n2024-01-02,2024-02-01,7\n', null, [5, 7]],
  ])('infers the row order from the dates in %j', (text, reversedBy, amounts) =>
    expect(readData(text)).toMatchObject({ reversedBy, amounts }),
  );

  it.each([
    ['x,km\n-1,1\n', /^data-negative at 2: The count -1/],
    ['x,km\n1.5,1\n', /^data-count at 2/],
    ['x,km\n0,0\n2,0\n', /^data-no-exposure at 3/],
    ['x,km\n2,\n', /^data-missing at 2/],
    ['x,km\n2,-1\n', /^data-negative at 2: The exposure/],
    ['x,miles\n2,1\n', /^data-column.*no column "km"/],
  ])('rejects %j', (text, expected) => expect(getReadError(text, COUNTS)).toMatch(expected));
});
