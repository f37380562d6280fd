import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import { serializeSpec, POISSON, readValidSpec, WIENER } from './support';

const createInterval = (lower, upper, includesLower = false, includesUpper = false) => ({
  lower,
  upper,
  includesLower,
  includesUpper,
});

describe('a spec', () => {
  test('has the documented defaults', () => {
    const goal = {
      costs: { time: 1, miss: 1, falseAlarm: 1 },
      targets: null,
      prior: { lower: 0, upper: 1 },
      schedule: { kind: 'continuous', deadline: null },
      fastestAt: null,
      stopEarly: 'both',
    };
    expect(readValidSpec(POISSON).problem).toEqual({ model: 'poisson', rates: { h0: 1, h1: 5 }, ...goal });
    expect(readValidSpec(WIENER).problem).toEqual({
      model: 'wiener',
      drift: { h0: 0, h1: 1 },
      noise: 1,
      loss: 'zero-one',
      control: null,
      ...goal,
    });
    expect(readValidSpec(`${POISSON}targets: { false_alarm: 5%, miss: 0.7% }`).problem).toMatchObject({
      targets: { falseAlarm: 0.05, miss: 0.007 },
      prior: { lower: 0.5, upper: 0.5 },
    });
  });

  test('converts MTBFs to rates', () => {
    const spec = readValidSpec('model: poisson\nmtbf: { h0: 4, h1: 2 }\ntitle: 2024\ntime_unit: hours');
    expect(spec).toMatchObject({
      usesMtbf: true,
      title: '2024',
      timeUnit: 'hours',
      problem: { rates: { h0: 0.25, h1: 0.5 } },
    });
  });

  test.each([
    ['u != 0', [createInterval(-Infinity, 0), createInterval(0, Infinity)]],
    ['0 < u ≤ 1', [createInterval(0, 1, false, true)]],
    ['2 >= U > -1', [createInterval(-1, 2, false, true)]],
    ['1/2 <= u', [createInterval(0.5, Infinity, true)]],
    ['0 < u <= inf', [createInterval(0, Infinity)]],
    ['u = 2', [createInterval(2, 2, true, true)]],
    ['[u < -1, u > 1]', [createInterval(-Infinity, -1), createInterval(1, Infinity)]],
    ['\n  - 0 < u < 1\n  - 2 <= u <= max(3, 4)', [createInterval(0, 1), createInterval(2, 4, true, true)]],
  ])('reads the range %s', (range, ranges) => {
    expect(readValidSpec(`${WIENER}control:\n  range: ${range}`).problem.control.ranges).toEqual(ranges);
  });

  test.each([
    ['62.5%', 0.625, 0.625],
    ['1-0.25', 0.75, 0.75],
    ['if(1 < 2, 0.25, 0.5)', 0.25, 0.25],
    ['20% <= p < 60%', 0.2, 0.6],
    ['p >= 0.3', 0.3, 1],
    ['min(0.1, 0.2) <= p', 0.1, 1],
    ['0 <= p <= 1', 0, 1],
    ['MiniMax', 0, 1],
  ])('reads the prior %s', (prior, lower, upper) => {
    expect(readValidSpec(`${POISSON}prior: ${prior}`).problem.prior).toEqual({ lower, upper });
  });

  test('accepts a deadline that is a multiple of look_every up to rounding', () => {
    expect(readValidSpec(`${POISSON}deadline: 0.3\nlook_every: 0.1`).problem).toMatchObject({
      schedule: { deadline: 0.3, every: 0.1 },
    });
  });

  test.each([
    ['times: 2024\n  start: 1851\n  end: 700*k', { column: '2024', start: 1851, end: 2100 }],
    [
      'times: null\n  start: 2024-01-05\n  end: 2024-02-30 10:00',
      { column: 'null', start: '2024-01-05', end: '2024-02-30 10:00' },
    ],
    ['times: t\n  start: 05/01/2024\n  end: 2024-03', { start: '05/01/2024', end: '2024-03' }],
    ['times: t\n  start: 5 Jan 2024', { start: '5 Jan 2024', end: null }],
    [
      'counts: Flow (m3/s)\n  exposure: Length (km)',
      { kind: 'counts', column: 'Flow (m3/s)', exposure: 'Length (km)' },
    ],
    ['counts: 010\n  exposure: 1/4', { column: '010', exposure: 0.25 }],
    ['counts: "yes"\n  exposure: k', { column: 'yes', exposure: 3 }],
    ['counts: n\n  exposure: e', { exposure: 'e' }],
  ])('reads the data %j', (keys, data) => {
    expect(readValidSpec(`${POISSON}params: { k: 3 }\ndata:\n  file: a.csv\n  ${keys}`).data).toMatchObject({
      file: 'a.csv',
      ...data,
    });
  });
});

describe('equivalent YAML spellings', () => {
  const canonical = `${POISSON}costs: { miss: 10, false_alarm: 10 }\n`;
  test.each([
    `\uFEFF---\r\n${canonical.replaceAll('\n', '\r\n')}...\r\n`,
    canonical.replaceAll('\n', '\r'),
    canonical.replaceAll(' ', '\u00A0'),
    canonical.toUpperCase(),
    canonical.replace(/^/gm, '  '),
    `%YAML 1.2\n---\n${canonical}---\n# nothing more\n`,
    `${POISSON}costs: {miss: "10",false_alarm: '1e1',}`,
    `${POISSON}costs:\n\n  # in euros\n  miss: 010 # ten\n  false_alarm:\t+10.\n`,
    `${POISSON}costs: {\n  miss: 10,\n  false_alarm: 10\n}\n`,
    `${POISSON}costs: { miss: &c 10, false_alarm: *c }`,
    `usual: &usual { miss: 3, false_alarm: 10 }\n${POISSON}costs:\n  <<: *usual\n  Miss: 10\n`,
    `${POISSON}costs: { <<: [{ miss: 10 }, { miss: 3, false_alarm: 10 }] }`,
    `${canonical}params:\ntitle: null`,
    '{"$schema":"s.json","model":"poisson","rates":{"h0":1,"h1":5},"costs":{"miss":10,"false_alarm":1E+1}}',
    JSON.stringify({ model: 'poisson', rates: { h0: 1, h1: 5 }, costs: { miss: 10, false_alarm: 10 } }, null, '\t'),
  ])('%j', (text) => expect(serializeSpec(text)).toBe(serializeSpec(canonical)));

  test('a block scalar is not repaired', () => {
    expect(readValidSpec(`title: |\n  ratio:2\n  a = b\n${canonical}`).title).toBe('ratio:2\na = b');
  });
});

describe('params', () => {
  const text =
    'model: poisson\nparams: { fast: ratio*base, ratio: 5, base: 1, Base: 7 }\nrates: { h0: base, h1: fast }\n';

  test('may be in any order and are case-sensitive', () => {
    expect([...readValidSpec(text).params]).toEqual([
      ['fast', 5],
      ['ratio', 5],
      ['base', 1],
      ['Base', 7],
    ]);
  });

  test('can be overridden', () => {
    expect(readValidSpec(text, { base: 2, other: 1 }).problem.rates).toEqual({ h0: 2, h1: 10 });
    expect(readValidSpec(text, { base: 2, fast: 3 }).problem.rates).toEqual({ h0: 2, h1: 3 });
    expect(readSpec(text, { base: NaN }).diagnostics).toMatchObject([{ code: 'not-a-number' }]);
  });

  test('give the same problems and errors through createProblemBuilder as through overrides', () => {
    const buildProblem = readValidSpec(text).createProblemBuilder(['base', 'ratio']);
    for (const [base, ratio] of [
      [2, 3],
      [-1, -1],
      [2, 1],
      [1e308, 10],
      [4, 0.5],
    ]) {
      const { spec, diagnostics } = readSpec(text, { base, ratio });
      expect(buildProblem([base, ratio])).toEqual(spec?.problem ?? diagnostics[0].message);
    }
  });

  test('do not mutate previously built problems', () => {
    const buildProblem = readValidSpec(
      `${WIENER}params: { a: 1 }\ncontrol: { cost: a*u, range: 0 < u <= a }`,
    ).createProblemBuilder(['a']);
    const [first, second] = [buildProblem([2]), buildProblem([3])];
    expect([first.control.cost.evaluate(1), first.control.ranges[0].upper, second.control.cost.evaluate(1)]).toEqual([
      2, 2, 3,
    ]);
  });

  test.each([
    ['{ from: 0.1, to: 0.7, points: 2 }', [0.1, 0.7]],
    ['{ from: 1, to: 0, points: 6 }', [1, 0.8, 0.6, 0.4, 0.2, 0]],
    ['{ from: 1, to: 1000, points: 4, scale: Log }', [1, 10, 100, 1000]],
    ['{ from: -1e308, to: 1e308, points: 3 }', [-1e308, 0, 1e308]],
    ['[3,2*base,1]', [3, 2, 1]],
  ])('sweep over %s', (axis, values) => {
    const [{ pointCount, getValue }] = readValidSpec(`${text}sweep:\n  ratio: ${axis}`).sweep;
    expect(Array.from({ length: pointCount }, (_, index) => getValue(index))).toEqual(values);
  });
});

describe('setValue', () => {
  test.each([
    ['Costs: { Miss: 1 } # euros\n', 'Costs: { Miss: 7 } # euros\n'],
    ['costs:\n  miss: "1" # euros\n', 'costs:\n  miss: 7 # euros\n'],
    ['costs:\n    time: 2 # euros\n\nprior: 0.5', 'costs:\n    time: 2 # euros\n    miss: 7\n\nprior: 0.5'],
    ['costs: { time: 2, }', 'costs: { time: 2, miss: 7, }'],
    ['costs: {}', 'costs: { miss: 7 }'],
    ['costs: # none yet\nprior: 0.5', 'costs: { miss: 7 } # none yet\nprior: 0.5'],
    ['prior: 0.5 # even\r\n# end\r\n', 'prior: 0.5 # even\r\ncosts: { miss: 7 }\r\n# end\r\n'],
    ['costs: { time: &c 2, miss: *c }', 'costs: { time: &c 2, miss: 7 }'],
    ['costs: { miss: &c 2, time: *c }', 'costs: { miss: &c 7, time: *c }'],
    ['costs:\n  <<: { miss: 2 }\n', 'costs:\n  <<: { miss: 2 }\n  miss: 7\n'],
    ['costs: { <<: { miss: 2 } }', 'costs: { miss: 7, <<: { miss: 2 } }'],
  ])('edits %j', (before, after) => {
    const text = WIENER + before;
    const edited = applyEdits(text, [readSpec(text).setValue('costs.miss', '7')]);
    expect(edited).toBe(WIENER + after);
    expect(readValidSpec(edited).problem.costs.miss).toBe(7);
  });

  test('keeps JSON, and quotes what YAML would split', () => {
    const json = '{"model": "wiener"}';
    const edit = readSpec(json).setValue('control.range', 'u > 0');
    expect(JSON.parse(applyEdits(json, [edit]))).toEqual({ model: 'wiener', control: { range: 'u > 0' } });
    expect(readSpec(`${WIENER}costs: { miss: 1 }`).setValue('costs.miss', 'max(1, 2)').text).toBe('"max(1, 2)"');
  });
});

test('getSpan returns the span of the first key that is present', () => {
  const text = `${POISSON}costs:\n  miss: 2 # euros\n`;
  const getSpanText = (...keys) =>
    text.slice(readSpec(text).getSpan(...keys).start, readSpec(text).getSpan(...keys).end);
  expect([getSpanText('prior', 'costs.miss'), getSpanText('costs'), getSpanText('prior')]).toEqual([
    'miss: 2',
    'costs',
    'model: poisson',
  ]);
});

test('a key that only defines an anchor may be a synonym of a schema key', () => {
  expect(readValidSpec(`alpha: &a 5%\n${WIENER}targets: { false_alarm: *a, miss: *a }`).problem.targets!.miss).toBe(
    0.05,
  );
});
