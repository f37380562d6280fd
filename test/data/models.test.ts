import { describe, expect, it } from 'vitest';
import { getReadError, readData, type RequestOverrides } from './read-helpers';
import { toCsv, runSpecOnFile, MTBF_SPEC, addDataSection } from './run-helpers';

describe('trials', () => {
  const ROWS: RequestOverrides = { measure: 'trials', kind: 'event', column: 'result', event: { result: ['fail'] } };
  const COUNTS: RequestOverrides = { measure: 'trials', kind: 'counts', exposure: 'n' };

  it('are one per row, in any letter case, and skipped if the outcome is empty', () => {
    const { amounts, lengths, rowCounts } = readData(toCsv('id,result / 1,pass / 2, FAIL / 3, / 4,Pass'), ROWS);
    expect([amounts, lengths, rowCounts.empty]).toEqual([[0, 1, 0], [1, 1, 1], 1]);
  });

  it('skip a repeated header', () => {
    expect(readData(toCsv('result / fail / pass / result / fail'), ROWS).amounts).toEqual([1, 0, 1]);
  });

  it('have two outcomes, unless the spec lists them', () => {
    const text = toCsv('result / pass / skipped / fail / pass');
    expect(getReadError(text, ROWS)).toMatch(/^data-outcome.*"pass", "skipped".*data\.where/);
    expect(readData(text, { ...ROWS, where: { Result: ['pass', 'fail'] } }).amounts).toEqual([0, 1, 0]);
    expect(readData(text, { ...ROWS, where: { result: ['pass', 'fail', 'skipped'] } }).amounts).toEqual([0, 0, 1, 0]);
  });

  it('fail validation if only events are marked, or the event is spelled differently', () => {
    const marked = toCsv('id,result / 1, / 2,fail / 3,');
    expect(getReadError(marked, ROWS)).toMatch(/^data-empty-cells/);
    expect(readData(marked, { ...ROWS, where: { result: ['fail', ''] } }).amounts).toEqual([0, 1, 0]);
    expect(getReadError(toCsv('result / failed / failed'), ROWS)).toMatch(/^data-no-match/);
  });

  it('take only their order from a clock', () => {
    const text = toCsv('at,result / 10:07,fail / 10:07,pass / 10:01,pass');
    expect(readData(text, { ...ROWS, clock: ['at'] })).toMatchObject({ amounts: [0, 0, 1], lengths: [1, 1, 1] });
  });

  it('are counted out of a per-row or cumulative number tested', () => {
    expect(readData(toCsv('n,x / 10,2 / 15,1'), COUNTS)).toMatchObject({ amounts: [2, 1], lengths: [10, 15] });
    const cumulative = readData(toCsv('n,x / 10,2 / 25,3'), {
      ...COUNTS,
      kind: 'totals',
      cumulativeExposure: 'totals',
    });
    expect(cumulative).toMatchObject({ amounts: [2, 1], lengths: [10, 15] });
    expect(getReadError(toCsv('n,x / 10,12'), COUNTS)).toMatch(/^data-count at 2.*12 events in 10 trials/);
    expect(getReadError(toCsv('n,x / 2.5,1'), COUNTS)).toMatch(/^data-count at 2.*not whole/);
  });
});

describe('two arms', () => {
  const createArmOverrides = (kind: 'counts' | 'counter', hasExposures: boolean): RequestOverrides => {
    const cumulativeExposure = hasExposures && kind === 'counter' ? kind : null;
    const baseline = {
      section: 'data.baseline',
      kind,
      column: 'b',
      exposure: hasExposures ? 'f' : null,
      cumulativeExposure,
    } as const;
    return { measure: 'arms', kind, exposure: hasExposures ? 'e' : null, cumulativeExposure, baseline };
  };
  const readSteps = (text: string, overrides: RequestOverrides) =>
    readData(toCsv(text), overrides).batches.map(({ amount, length, share }) => [amount, length, share]);

  it("give each row its event count and exposure share, or NaN for the design's share", () => {
    const text = 'x,e,b,f / 1,10,7,990 / 5,250,6,750';
    expect(readSteps(text, createArmOverrides('counts', true))).toEqual([
      [1, 8, 0.01],
      [5, 11, 0.25],
    ]);
    expect(readSteps(text, createArmOverrides('counts', false))).toEqual([
      [1, 8, NaN],
      [5, 11, NaN],
    ]);
  });

  it('follow counters through a missing value and a reset', () => {
    const text = 'x,e,b,f / 50,1000,700,9000 / 52,1100,,9900 / 53,1200,720,10800 / 2,100,724,11100';
    expect(readSteps(text, createArmOverrides('counter', true))).toEqual([
      [3, 23, 0.1],
      [2, 6, 0.25],
    ]);
  });

  it('may have separate rows, stacked or interleaved', () => {
    const twoArms = createArmOverrides('counts', true);
    const baseline = { section: 'data', kind: 'counts', column: 'x', exposure: 'e', cumulativeExposure: null } as const;
    const overrides = { ...twoArms, baseline, where: { arm: ['new'] }, baselineWhere: { arm: ['old'] }, clock: ['t'] };
    const steps = [
      [1, 8, 0.01],
      [5, 11, 0.25],
    ];
    expect(
      readSteps(
        't,arm,x,e / 1,old,7,990 / 1,new,1,10 / 1,other,9,9 / 2,new,5,250 / 2,old,6,750 / 3,old,1,1',
        overrides,
      ),
    ).toEqual(steps);
    expect(
      readSteps('t,arm,x,e / 1,new,1,10 / 2,new,5,250 / 0,old,4,1000 / 1,old,7,990 / 2,old,6,750', overrides),
    ).toEqual(steps);
    expect(getReadError(toCsv('t,arm,x,e / 1,new,1,10 / 1,old,7,990 / 1,old,7,990'), overrides)).toMatch(
      /^data-repeated-times at 4/,
    );
    expect(getReadError(toCsv('t,arm,x,e / 1,new,1,10 / 2,new,1,10'), overrides)).toMatch(
      /^data-missing.*row of each arm/,
    );
    const withoutExposure = { ...overrides, exposure: null, baseline: { ...baseline, exposure: null } };
    expect(getReadError(toCsv('t,arm,x / 1,old,7 / 2,old,3 / 2,new,1'), withoutExposure)).toMatch(
      /^data-empty-cells at 2/,
    );
  });

  it('may have a row for each event', () => {
    const overrides: RequestOverrides = { measure: 'arms', kind: 'event', column: 'arm', event: { arm: ['vaccine'] } };
    expect(readSteps('arm / placebo / vaccine', overrides)).toEqual([
      [0, 1, NaN],
      [1, 1, NaN],
    ]);
  });

  it('carry no information while one arm has no exposure, and reject events in that arm', () => {
    expect(readSteps('x,e,b,f / 0,0,7,1000', createArmOverrides('counts', true))).toEqual([[0, 0, NaN]]);
    expect(getReadError(toCsv('x,e,b,f / 1,0,7,1000'), createArmOverrides('counts', true))).toMatch(
      /^data-no-exposure at 2/,
    );
  });
});

describe('units on test', () => {
  const LOG =
    'rig,x,what / A,410,failure / A,1500,removed / B,300,removed / C,950,failure / C,2600,removed / D,2600,removed';

  it('accumulate time until each is removed', () => {
    const { times, end, unitCount, toClockTime } = readData(toCsv(LOG), {
      kind: 'times',
      start: 0,
      units: 'rig',
      event: { what: ['failure'] },
    });
    expect({ times, end, units: unitCount }).toEqual({ times: [300 + 3 * 410, 300 + 3 * 950], end: 7000, units: 4 });
    expect([400, 1530, 6000].map((total) => toClockTime(total).clockTime)).toEqual([100, 410, 2100]);
  });

  it('are all removed at the end of observation', () => {
    expect(
      readData(toCsv(LOG), { kind: 'times', start: 0, end: 500, units: 'rig', event: { what: ['failure'] } }).end,
    ).toBe(1800);
  });

  it('give the verdict a time and a date on the clock', () => {
    const keys = 'times: at; start: 2025-01-06 08:00; end: 2025-03-01; time_zone: Europe/Berlin; units: 10';
    const { result, file } = runSpecOnFile(addDataSection(MTBF_SPEC, keys), 'at').run!;
    expect(file.clockTime! * 10).toBeCloseTo(result.time, 9);
    expect([result.verdict, file.units, file.date]).toEqual(['h0', 10, '2025-01-20 09:41:38 Europe/Berlin']);
  });
});
