import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/spec/diagnostic';
import { readSpec } from '../../src/spec/read';
import { BINOMIAL, serializeSpec, POISSON, TARGETS, TWO_RATES, WIENER } from './support';

const POISSON_MODEL = 'model: poisson\n';
const CONTROL = `${WIENER}control:\n  range: u > 0\n`;
const RANGE = `${WIENER}control:\n  range: `;
const HOURS = `${POISSON}time_unit: hours\n`;
const MTBF = `${POISSON_MODEL}mtbf: { h0: 3000, h1: 1000 }\n`;
const WITH_DEADLINE = `${POISSON + TARGETS}deadline: 4\n`;
const WITH_PARAM = 'model: poisson\nparams: { rate: 5 }\nrates: { h0: 1, h1: rate }\n';
const DATA = `${POISSON}data:\n  file: a.csv\n`;

/** Each case is [prefix, invalid text with the expected span in «», diagnostic code, ...the result of each fix]. */
const ERROR_CASES = [
  // Keys
  ['', '«»', 'missing-key'],
  ['', '«hello»', 'wrong-kind'],
  ['', '«rates: { h0: 1, h1: 5 }»', 'missing-key', POISSON],
  ['', '«noise: 2»', 'missing-key', `${WIENER}noise: 2`],
  ['', '«modle»: wiener', 'unknown-key', WIENER],
  ['', 'model: «poison»\nrates: { h0: 1, h1: 5 }', 'unknown-keyword', POISSON],
  ['', 'model: «Brownian motion»\nnoise: 2', 'unknown-keyword', `${WIENER}noise: 2`],
  ['', '«model»:', 'missing-value'],
  ['', '«model: poisson»', 'missing-key', POISSON, `${POISSON_MODEL}mtbf: { h0: 2000, h1: 1000 }`],
  [POISSON_MODEL, '«rate»: { h0: 1, h1: 5 }', 'unknown-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, '«rates»: { h0: 1 }', 'missing-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, '«rates»:\n  h1: 5 # fast\nprior: 0.5', 'missing-key', 'rates: { h0: 1, h1: 5 }\nprior: 0.5'],
  [POISSON_MODEL, '«rates»:', 'missing-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: { h0: 1, «alternative»: 5 }', 'unknown-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: { h0: 1, «h2»: 5 }', 'unknown-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: «[1, 5]»', 'wrong-kind', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: «5»', 'wrong-kind'],
  [POISSON_MODEL, 'rates:\n  h0: 1\n«h1»: 5', 'unknown-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, '«drift»: { h0: 1, h1: 5 }', 'other-model', 'rates: { h0: 1, h1: 5 }'],
  [POISSON, '«noise»: 2\n', 'other-model', ''],
  [POISSON, 'costs: { «false_alam»: 2 }', 'unknown-key', 'costs: { false_alarm: 2 }'],
  [POISSON, 'costs: { «False Alarm»: 2 }', 'unknown-key', 'costs: { false_alarm: 2 }'],
  [POISSON, 'targets: { «alpha»: 0.1, miss: 0.2 }', 'unknown-key', 'targets: { false_alarm: 0.1, miss: 0.2 }'],
  [POISSON, 'costs: { miss: 2, «prior»: 0.5 }', 'unknown-key', 'costs: { miss: 2 }\nprior: 0.5'],
  [POISSON, 'costs:\n  miss: 2\n  «deadline»: 4', 'unknown-key', 'costs: { miss: 2 }\ndeadline: 4'],
  [
    POISSON,
    'costs:\n  «deadline»: 4\n  miss: 2\nprior: 0.3',
    'unknown-key',
    'costs: { miss: 2 }\ndeadline: 4\nprior: 0.3',
  ],
  [
    POISSON,
    'costs:\n  «targets»:\n    miss: 1%\n    false_alarm: 2%\n',
    'unknown-key',
    'targets: { miss: 1%, false_alarm: 2% }',
  ],
  [POISSON, '«miss»: 2\ncosts: { time: 3 }', 'unknown-key', 'costs: { miss: 2, time: 3 }'],
  [POISSON, '«\t»deadline: 4', 'syntax', 'deadline: 4'],
  [POISSON, 'costs:\n  miss: 2\n«\t»deadline: 4', 'syntax', 'costs: { miss: 2 }\ndeadline: 4'],
  [POISSON_MODEL, 'rates: { h0« »1, h1: 5 }', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON, 'data: { gaps: g, file: «"C:\\temp\\new.csv"» }', 'syntax', 'data: { gaps: g, file: C:/temp/new.csv }'],
  [POISSON, 'data:\n  gaps: g\n  file: «"C:\\Users\\a.csv"»', 'syntax', 'data: { gaps: g, file: C:/Users/a.csv }'],
  [CONTROL, '  cost: «2u» + 3u^2', 'missing-sign', '  cost: 2*u + 3*u^2'],
  [POISSON, '«miss»: 2', 'unknown-key', 'costs: { miss: 2 }'],
  [POISSON, 'params:\n  a: 1\n«k»: 2\ndeadline: k', 'unknown-key'],
  [POISSON_MODEL, 'rates: { h0: 1, «H₁»: 5 }', 'unknown-key', 'rates: { h0: 1, h1: 5 }'],
  [POISSON, '«colour»: red', 'unknown-key', ''],
  [POISSON, '«__proto__»: 1', 'unknown-key', ''],
  [POISSON, '«cost»: &c { miss: 2 }', 'unknown-key', 'costs: { miss: 2 }'],
  [POISSON, '«Rates»: { h0: 2, h1: 3 }', 'duplicate-key', ''],
  [POISSON, '«mtbf»: { h0: 2, h1: 3 }', 'conflict', ''],
  [POISSON, '«deadline»:', 'missing-value', 'deadline: 40'],
  [POISSON, '«deadline»: null', 'missing-value', 'deadline: 40'],
  [POISSON, 'deadline: «[1, 2]»', 'wrong-kind'],
  [POISSON, 'title: «[draft]»', 'wrong-kind', 'title: "[draft]"'],
  [WIENER, 'loss: «zero_one»', 'unknown-keyword', 'loss: zero-one'],
  [WIENER, 'loss: «quadratic»', 'unknown-keyword', 'loss: squared'],
  [WIENER, '«loss»: { h0: d^2 }', 'missing-key', 'loss: { h0: d^2, h1: (1-d)^2 }'],
  [
    WIENER,
    '«control»:\n  cost: u^2',
    'missing-key',
    'control: { cost: u^2, range: u > 0 }',
    'control: { cost: u^2, levels: [1, 2, 4] }',
  ],
  // YAML
  [POISSON_MODEL, 'rates: {h0«:»1, h1: 5}', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: {h0« = »1, h1: 5}', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates:\n  h0«:»1\n  h1: 5', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates«:»{ h0: 1, h1: 5 }', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  ['', 'model«:»wiener', 'syntax', WIENER],
  [POISSON, 'deadline« = »4\nprior: 0.5', 'syntax', 'deadline: 4\nprior: 0.5'],
  [POISSON, '«deadline» 4\nprior: 0.5', 'syntax', 'deadline: 4\nprior: 0.5'],
  [POISSON, '«costs»\n  miss: 2', 'syntax', 'costs: { miss: 2 }'],
  [POISSON_MODEL, 'rates: «{» h0: 1, h1: 5\nprior: 0.5', 'syntax', 'rates: { h0: 1, h1: 5 }\nprior: 0.5'],
  [POISSON_MODEL, 'rates: «{» h0: 1, h1: 5 ]', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: { h0: 1« »h1: 5 }', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: { h0: 1«; »h1: 5 }', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates: «h0: 1, h1: 5»', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates:\n«\t»h0: 1\n\th1: 5', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates:\n    h0: 1\n«\t»h1: 5', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates:\n  h0: 1\n   «h1: 5»', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, 'rates:\n    h0: 1\n   «h1: 5»', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON_MODEL, '  «rates: { h0: 1, h1: 5 }»', 'syntax', 'rates: { h0: 1, h1: 5 }'],
  [POISSON, 'title: Pump«:» trial 2', 'syntax', 'title: "Pump: trial 2"'],
  [POISSON, 'title: «"»Pump\nprior: 0.5', 'syntax', 'title: Pump\nprior: 0.5'],
  [POISSON, 'title: «@»home', 'syntax', 'title: "@home"'],
  [POISSON, '«// a note»\nprior: 0.5', 'syntax', 'prior: 0.5'],
  [POISSON, '«> a note»\nprior: 0.5', 'syntax'],
  ['', '«```yaml»\nmodel: wiener\n```', 'syntax', WIENER],
  [POISSON, 'deadline: «2024-03»', 'not-a-number'],
  [POISSON, 'deadline: «NaN»', 'not-a-number'],
  [POISSON, 'deadline: «!!float» 4', 'tag', 'deadline: 4'],
  [POISSON, 'deadline: «*later»', 'syntax'],
  [POISSON, 'costs: &c { miss: «*c» }', 'syntax'],
  [POISSON, 'costs: { <<: «2» }', 'wrong-kind'],
  [POISSON, `«---»\n${POISSON}`, 'second-document'],
  [POISSON, 'title: «\x1b»[31mred', 'not-text'],
  [POISSON, 'title: caf«\uFFFD»', 'not-text'],
  ['', 'm«\0»o\0d\0e\0l\0:\0', 'not-text'],
  ['', '{\n  "model": "wiener",\n  "noise": «2»\n  "prior": 0.5\n}', 'syntax', `${WIENER}noise: 2\nprior: 0.5`],
  ['', '{\n  "drift": {}\n  «"»model": "wiener"\n}', 'syntax', WIENER],
  // Numbers and formulas
  [POISSON_MODEL, 'rates:\n  h0: 1\n  h1: «5,5»', 'decimal-comma', 'rates: { h0: 1, h1: 5.5 }'],
  [POISSON_MODEL, 'rates: { h0: 1, h1: «5,5» }', 'decimal-comma', 'rates: { h0: 1, h1: 5.5 }'],
  [
    POISSON_MODEL,
    'mtbf: { h0: «2,000», h1: 5 }',
    'decimal-comma',
    'mtbf: { h0: 2, h1: 5 }',
    'mtbf: { h0: 2000, h1: 5 }',
  ],
  [
    POISSON,
    'what_if: { truth: [«0,5», 2] }',
    'not-a-number',
    'what_if: { truth: [0.5, 2] }',
    'what_if: { truth: [0, 5, 2] }',
  ],
  [POISSON, 'what_if: { truth: [«1,000»] }', 'not-a-number', 'what_if: { truth: 1 }', 'what_if: { truth: 1000 }'],
  [POISSON, 'what_if:\n  truth: «1, 2»', 'wrong-kind', 'what_if: { truth: [1, 2] }'],
  [POISSON, 'what_if: { truth: [1, «-2»] }', 'out-of-range'],
  [POISSON, 'what_if: { truth: 1, times: [«-1»] }', 'out-of-range'],
  [POISSON, 'what_if: { truth: «[]» }', 'missing-value'],
  [POISSON, 'what_if: { truth: [«[1]»] }', 'wrong-kind'],
  [POISSON, '«what_if»: { times: [1] }', 'missing-key', 'what_if: { times: [1], truth: [1, 2.5, 5] }'],
  [POISSON, 'deadline: «1_000»', 'decimal-comma', 'deadline: 1000'],
  [POISSON, 'deadline: «0x10»', 'not-a-number'],
  [POISSON, 'deadline: «.inf»', 'not-a-number'],
  [POISSON, 'deadline: «1/0»', 'not-a-number'],
  [POISSON, 'deadline: «sqrt(-1)»', 'not-a-number'],
  [POISSON, 'deadline: «40h»', 'not-a-number', 'deadline: 40\ntime_unit: hours'],
  [POISSON, 'costs: { time: «2 per hour» }', 'not-a-number', 'costs: { time: 2 }\ntime_unit: hours'],
  [HOURS, 'deadline: «42 days»', 'not-a-number', 'deadline: 1008'],
  [HOURS, 'deadline: «6 weeks»', 'not-a-number', 'deadline: 1008'],
  [HOURS, 'deadline: «30days»', 'not-a-number', 'deadline: 720'],
  [HOURS, 'deadline: «400k»', 'not-a-number', 'deadline: 400000'],
  [HOURS, 'deadline: «1.5k days»', 'not-a-number', 'deadline: 36000'],
  [HOURS, 'look_every: «20 min»', 'not-a-number', 'look_every: 1/3'],
  [HOURS, 'costs: { miss: «2 million» }', 'not-a-number', 'costs: { miss: 2e6 }'],
  [HOURS, 'costs: { time: «1 per day» }', 'not-a-number', 'costs: { time: 1/24 }'],
  [HOURS, 'costs: { time: «48/day» }', 'not-a-number', 'costs: { time: 2 }'],
  [HOURS, 'what_if: { truth: [«3 failures per 1000 h»] }', 'not-a-number', 'what_if: { truth: 0.003 }'],
  [HOURS, 'params: { t: «2 days» }', 'not-a-number', 'params: { t: 48 }'],
  [`${POISSON}time_unit: cycles\n`, 'deadline: «500 cycles»', 'not-a-number', 'deadline: 500'],
  [MTBF, 'what_if: { «truth: [1000, 2000]» }', 'truth-is-a-rate', 'what_if: { truth: [1/1000, 1/2000] }'],
  [MTBF, 'what_if: { truth: 0.001, «mtbf»: 5 }', 'conflict', 'what_if: { mtbf: 1000 }'],
  [POISSON, 'confidence: «90»', 'out-of-range', 'confidence: 0.9'],
  [POISSON, 'confidence: «5%»', 'out-of-range'],
  [POISSON, 'labels: { h0: pass, «h1: Pass» }', 'conflict'],
  [POISSON, 'deadline: «2024-01-05»', 'not-a-number'],
  [POISSON, 'deadline: «2024-01-05»T10:00', 'not-a-number'],
  [POISSON, 'deadline: 2*(«2024-01-05»)', 'not-a-number'],
  [POISSON, 'deadline: «05/01/2024»', 'not-a-number'],
  [POISSON, 'deadline: «yes»', 'unknown-name', 'deadline: 1\nparams: { yes: 1 }'],
  [POISSON, 'deadline: 2*«u»', 'unknown-name'],
  [POISSON, 'costs: { miss: «0» }', 'out-of-range'],
  [POISSON, 'costs: { miss: &c «-1», false_alarm: *c }', 'out-of-range'],
  [POISSON_MODEL, 'rates: { h0: 2, «h1: 4/2» }', 'equal-hypotheses'],
  [WIENER, '«drift: { h0: 1 }»', 'equal-hypotheses'],
  [CONTROL, '  cost: 1 + «2u»', 'missing-sign', '  cost: 1 + 2*u'],
  [CONTROL, '  cost: "1 + «2u»"', 'missing-sign', '  cost: 1 + 2*u'],
  [CONTROL, '  cost: >\n    1 +\n    «2u»\n', 'missing-sign', '  cost: 1 + 2*u'],
  [CONTROL, '  cost: 1 +\n    «2u»\n', 'missing-sign', '  cost: 1 + 2*u'],
  [CONTROL, '  cost: «log»(u)', 'ambiguous-log', '  cost: ln(u)', '  cost: log10(u)'],
  [CONTROL, '  cost: «sqr»(u)', 'unknown-function', '  cost: u^2', '  cost: sqrt(u)'],
  [CONTROL, '  cost: «x»^2 + x', 'unknown-name', '  cost: u^2 + u'],
  [CONTROL, '  cost: «u > 1 ? 2 : 3»', 'question-mark', '  cost: if(u > 1, 2, 3)'],
  [CONTROL, '  cost: «u>1?2:3»', 'question-mark', '  cost: if(u > 1, 2, 3)'],
  [CONTROL, '  cost: «|»u|', 'formula-syntax'],
  [CONTROL, '  cost: «-» u', 'syntax', '  cost: -u'],
  [
    WIENER,
    'control: { cost: «u > 1 ? 2 : 3», range: u > 0 }',
    'question-mark',
    'control: { cost: "if(u > 1, 2, 3)", range: u > 0 }',
  ],
  [WIENER, 'control: { cost: «max(u, 1, 2)», range: u > 0 }', 'syntax', 'control: { cost: "max(u, 2)", range: u > 0 }'],
  [WIENER, 'control: { levels: [«min(3, 1)», 2] }', 'syntax', 'control: { levels: [1, 2] }'],
  // Params
  [POISSON, 'params: { length: 4 }\ndeadline: 2*«lenght»', 'unknown-name', 'params: { length: 4 }\ndeadline: 8'],
  [POISSON, 'params:\n  a: 4\ndeadline: a*«k»', 'unknown-name', 'params: { a: 4, k: 1 }\ndeadline: 4'],
  [POISSON, 'params: { «x»: y, y: x }\ndeadline: x', 'circular-params'],
  [POISSON, 'params: { «x»: x + 1 }', 'circular-params'],
  [POISSON, 'params: { x: «1/0», y: x }\ndeadline: y\nlook_every: x', 'not-a-number'],
  [POISSON, 'params: { «e»: 1 }', 'bad-name'],
  [POISSON, 'params: { «p»: 0.3 }\nprior: p', 'bad-name'],
  [POISSON, 'params: { «exp»: 1 }', 'bad-name'],
  [POISSON, 'params: { «base rate»: 1 }', 'bad-name', 'params: { base_rate: 1 }'],
  [POISSON, '«parameters»: { a: 1 }\ndeadline: a', 'unknown-key', 'params: { a: 1 }\ndeadline: 1'],
  // Ranges and priors
  [RANGE, '«[0.5, 2]»', 'inequality', '0.5 <= u <= 2'],
  [RANGE, '«[0, 1)»\n  cost: u', 'inequality', '0 <= u < 1\n  cost: u'],
  [RANGE, '«(0, 1]»', 'inequality', '0 < u <= 1'],
  [RANGE, '«(0, inf)»', 'inequality', 'u > 0'],
  [RANGE, '«1..2»', 'inequality', '1 <= u <= 2'],
  [RANGE, '«u > 0 and u <= 2»', 'inequality', '0 < u <= 2'],
  [RANGE, '«!= 0»', 'inequality', 'u != 0'],
  [RANGE, '«> 0»', 'inequality', 'u > 0'],
  [RANGE, '«2*u > 1»', 'inequality'],
  [RANGE, '«0 < u > 1»', 'inequality'],
  [RANGE, '«2 < u < 1»', 'out-of-range'],
  [RANGE, '«1 < u <= 1»', 'out-of-range'],
  [RANGE, '«[u > 1, u < 2]»', 'inequality', '1 < u < 2'],
  [WIENER, 'control: { range: «[0, 1)», cost: u }', 'inequality', 'control: { range: 0 <= u < 1, cost: u }'],
  [WIENER, 'control: { range: «(0, 1)», cost: u }', 'inequality', 'control: { range: 0 < u < 1, cost: u }'],
  [POISSON, 'prior: «62.5»', 'out-of-range', 'prior: 0.625', 'prior: 0.625'],
  [POISSON, 'prior: «0»', 'out-of-range'],
  [POISSON, 'prior: «minmax»', 'unknown-keyword', ''],
  [POISSON, 'prior: «[0.2, 0.6]»', 'inequality', 'prior: 0.2 <= p <= 0.6'],
  [POISSON, 'prior: «0.2-0.6»', 'inequality', 'prior: 0.2 <= p <= 0.6'],
  [POISSON, 'prior: 0.2 <= p <= «6»', 'out-of-range'],
  [POISSON, 'prior: «p <= 0»', 'out-of-range'],
  [POISSON, 'prior: «p != 0.5»', 'inequality'],
  // Across keys
  [POISSON, 'targets: { false_alarm: «5», miss: 0.1 }', 'out-of-range', 'targets: { false_alarm: 0.05, miss: 0.1 }'],
  [POISSON, '«targets: { false_alarm: 0.5, miss: 0.5 }»', 'out-of-range'],
  [
    `${POISSON}targets: { false_alarm: 0.1, miss: 0.1 }\n`,
    'costs: { «miss»: 2, time: 3 }',
    'conflict',
    'costs: { time: 3 }',
  ],
  [`${POISSON}targets: { false_alarm: 0.1, miss: 0.1 }\n`, 'prior: «minimax»', 'conflict', ''],
  [`${POISSON}targets: { false_alarm: 0.1, miss: 0.1 }\n`, 'prior: «p > 0.2»', 'conflict', ''],
  [`${WIENER}targets: { false_alarm: 0.1, miss: 0.1 }\n`, '«loss: squared»', 'conflict', ''],
  [`${WIENER}deadline: 4\n`, '«loss»:\n  h0: d\n  h1: 1-d\nnoise: 2', 'conflict', 'noise: 2'],
  [`${POISSON}look_every: 2\n`, '«deadline: 5»', 'conflict', 'deadline: 4', 'deadline: 6'],
  [`${POISSON}look_every: 2\n`, '«deadline: 0.1»', 'conflict', 'deadline: 2'],
  [WIENER, 'loss: { h0: d, h1: 1-d, decisions: [0, «2»] }', 'out-of-range'],
  // Trials and two rates
  ['', 'model: «bernoulli»\nproportions: { h0: 1%, h1: 5% }', 'unknown-keyword', BINOMIAL],
  ['', 'model: «two_rates»\nratio: { h0: 1, h1: 2 }', 'unknown-keyword', TWO_RATES],
  ['', '«model: binomial»', 'missing-key', BINOMIAL],
  ['', 'model: binomial\n«rates»: { h0: 1%, h1: 5% }', 'other-model', BINOMIAL],
  ['', 'model: poisson\n«ratio»: { h0: 1, h1: 2 }', 'other-model', TWO_RATES],
  ['', 'model: binomial\nproportions: { h0: 1%, h1: «5» }', 'out-of-range', BINOMIAL],
  [BINOMIAL, 'deadline: «20.5»', 'out-of-range'],
  [BINOMIAL, 'deadline: «200 trials»', 'not-a-number', 'deadline: 200'],
  [BINOMIAL, 'what_if: { truth: [«3»] }', 'out-of-range', 'what_if: { truth: 3% }'],
  [TWO_RATES, 'share: «10»', 'out-of-range', 'share: 0.1'],
  [`${TWO_RATES}time_unit: minutes\n`, 'baseline_rate: «120 per hour»', 'not-a-number', 'baseline_rate: 2'],
  // Looks and objectives
  [POISSON, 'looks: [15, 20, «15»]', 'out-of-range', 'looks: [15, 35, 50]'],
  [POISSON, 'looks: [15, 50, «35»]', 'out-of-range', 'looks: [15, 35, 50]'],
  [POISSON, 'looks: [«0», 2]', 'out-of-range'],
  [POISSON, 'looks: «15, 35»', 'wrong-kind', 'looks: [15, 35]'],
  [POISSON, 'looks: «5»', 'wrong-kind', 'look_every: 5', 'looks: [5]'],
  [POISSON, 'looks: «4»\ndeadline: 20', 'wrong-kind', 'look_every: 5\ndeadline: 20'],
  [POISSON, 'looks: [1, 2]\n«deadline»: 2', 'conflict', 'looks: [1, 2]'],
  [POISSON, '«deadline»: 3\nlooks: [1, 2]', 'conflict', 'looks: [1, 2, 3]'],
  [POISSON, 'targets: { false_alarm: 5%, «power»: 75% }', 'unknown-key', 'targets: { false_alarm: 5%, miss: 25% }'],
  [POISSON, '«alpha»: 5%\ntargets: { miss: 10% }', 'unknown-key', TARGETS],
  [HOURS, 'deadline: «1,000» days', 'decimal-comma', 'deadline: 24', 'deadline: 24000'],
  [`${WIENER}looks: [1, 2]\n`, '«loss: squared»', 'conflict', ''],
  [POISSON, '«stop_early: h1»', 'conflict'],
  [`${POISSON}deadline: 4\n`, 'stop_early: «efficacy»', 'unknown-keyword', 'stop_early: h1'],
  [`${POISSON}deadline: 4\n`, '«fastest_at: h1»', 'conflict'],
  [POISSON + TARGETS, '«fastest_at: worst»', 'conflict'],
  [WITH_DEADLINE, 'fastest_at: «worst case»', 'unknown-keyword', 'fastest_at: worst'],
  [WITH_DEADLINE, 'fastest_at: [1, «worst»]', 'conflict'],
  [`${WITH_DEADLINE}stop_early: h1\n`, 'fastest_at: «worst»', 'conflict', 'fastest_at: h1'],
  [`${MTBF + TARGETS}deadline: 2e4\n`, 'fastest_at: «1/2000»', 'out-of-range', 'fastest_at: 2000'],
  // Sweeps and data
  [WITH_PARAM, 'sweep: { «rat»: [2, 3] }', 'unknown-name', 'sweep: { rate: [2, 3] }'],
  [WITH_PARAM, '«sweep»: {}', 'missing-key'],
  [WITH_PARAM, 'sweep: { rate: { from: 2, to: 3, points: «2.5» } }', 'out-of-range'],
  [WITH_PARAM, 'sweep: { rate: { from: 2, «to: 2», points: 3 } }', 'out-of-range'],
  [WITH_PARAM, '«sweep»: { rate: { from: 2, to: 3, points: 1e7 + 1 } }', 'over-limit'],
  [
    WITH_PARAM,
    'sweep: { rate: { from: 0, to: 3, points: 4, «scale: log» } }',
    'out-of-range',
    'sweep: { rate: { from: 0, to: 3, points: 4 } }',
  ],
  [POISSON, 'params: { a: 1 }\nsweep: { «a»: [1, 2] }', 'no-effect'],
  [POISSON, '«data»:\n  file: a.csv\n  times: t', 'missing-key', 'data: { file: a.csv, times: t, start: 0 }'],
  [POISSON, '«data»:\n  file: a.csv', 'missing-key'],
  [DATA, '  gaps: g\n  «counts»: n\n', 'conflict', '  gaps: g'],
  [DATA, '  «values»: n', 'other-model', '  counts: n'],
  [DATA, '  gaps: g\n  «start»: 0', 'no-effect', '  gaps: g'],
  [DATA, '  gaps: g\n  «exposure»: 2', 'no-effect', '  gaps: g'],
  [DATA, '  counts: n\n  «end»: 2', 'no-effect', '  counts: n'],
  [DATA, '  counts: n\n  exposure: «0»', 'out-of-range'],
  [DATA, '  times: t\n  start: 5\n  «end: 2»', 'out-of-range'],
];

describe.each([
  ['LF', (text) => text],
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('with %s', (_, encode) => {
  test.each(ERROR_CASES.map(([prefix, marked, code, ...fixed]) => ({ prefix, marked, code, fixed })))(
    '$marked',
    ({ prefix, marked, code, fixed }) => {
      const text = encode(prefix + marked).replace(/[«»]/g, '');
      const { spec, diagnostics } = readSpec(text);
      expect(spec).toBeNull();
      const actual = diagnostics.map((diagnostic) => [
        diagnostic.code,
        `${text.slice(0, diagnostic.start)}«${text.slice(diagnostic.start, diagnostic.end)}»${text.slice(diagnostic.end)}`,
      ]);
      expect(actual, diagnostics.map(({ message }) => message).join('\n')).toEqual([[code, encode(prefix + marked)]]);
      for (const [index, expected] of fixed.entries()) {
        expect(serializeSpec(applyEdits(text, diagnostics[0].fixes[index].edits))).toBe(
          serializeSpec(prefix + expected),
        );
      }
    },
  );
});

test.each([
  'deadline: 3 months',
  'deadline: 5m',
  'deadline: 2 per day',
  'costs: { miss: 3 days }',
  'deadline: 2 dozen',
])('an amount that cannot be converted gets no fix: %s', (line) =>
  expect(readSpec(HOURS + line).diagnostics).toMatchObject([{ code: 'not-a-number', fixes: [] }]),
);

test('a model alias is corrected even if the hypotheses are missing', () => {
  const fixes = readSpec('model: bernoulli').diagnostics.flatMap((diagnostic) => diagnostic.fixes);
  expect(fixes.map(({ title }) => title)).toEqual(['Add proportions', 'Change to binomial']);
});

test('a range given as two points has a fix that converts it to levels', () => {
  const text = `${RANGE}[0.5, 2]`;
  expect(applyEdits(text, readSpec(text).diagnostics[0].fixes[1].edits)).toBe(`${WIENER}control:\n  levels: [0.5, 2]`);
});

test('all errors are reported at once, in source order', () => {
  const lines = [
    'model: weiner',
    'title: a: b',
    'drift: {h0:1, h1: 2,5}',
    'nosie: -1',
    '   prior: 0.5',
    'control:',
    '  cost: u > 1 ? 2 : 3',
    '  range: [0, 1)',
    'what_if: { truth: [1, 2',
    'deadline: 2024-01-05',
  ];
  const text = lines.join('\n');
  const lineNumbers = readSpec(text).diagnostics.map(({ start }) => text.slice(0, start).split('\n').length);
  expect(lineNumbers).toEqual([1, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10]);
});
