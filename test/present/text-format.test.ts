import { expect, it } from 'vitest';
import { formatAmount, toSingular } from '../../src/present/text-format';

it('returns the singular of a unit, and leaves symbols unchanged', () => {
  const units = [
    'days',
    'pairs',
    'miles',
    'batches',
    'queries',
    'device-hours',
    'time units',
    'ms',
    's',
    'min',
    'radius',
  ];
  expect(units.map(toSingular).join()).toBe('day,pair,mile,batch,query,device-hour,time unit,ms,s,min,radius');
});

it('groups thousands, and never decimals', () => {
  expect([1, 12345.678, 0.00012345].map((value) => formatAmount(value, 'hours', 9))).toEqual([
    '1 hour',
    '12,345.678 hours',
    '0.00012345 hours',
  ]);
});
