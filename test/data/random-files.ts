// Generates random data files that follow their models and match their specs.
import type { Random } from '../../src/numerics/random';
import type { RequestOverrides } from './read-helpers';

export interface GeneratedFile {
  text: string;
  overrides: RequestOverrides;
}

const pickRandom = <T>(random: Random, choices: readonly T[]) =>
  choices[Math.floor(random.drawUniform() * choices.length)];
const generateColumn = (rowCount: number, generate: (index: number) => number) =>
  Array.from({ length: rowCount }, (_, index) => generate(index));
const accumulate = (values: number[], total = 0) => values.map((value) => (total += value));
const formatCsv = (columns: Record<string, (number | string)[]>) =>
  [Object.keys(columns), ...columns.x.map((_, index) => Object.values(columns).map((cells) => cells[index]))].join(
    '\n',
  ) + '\n';

/** The true rate lies at or between the hypotheses, or well outside them. */
function drawRates(random: Random) {
  const minMean = pickRandom(random, [0.05, 0.3, 1, 2, 5, 20, 300]);
  const maxMean = minMean * pickRandom(random, [1.3, 2, 4]);
  return {
    expected: { minMean, maxMean },
    rate: pickRandom(random, [minMean / 2, minMean, (minMean + maxMean) / 2, maxMean, 2 * maxMean, 10 * maxMean]),
  };
}

function drawSignal(random: Random, rowCount: number) {
  const [minMean, difference] = [pickRandom(random, [0, 0, 3, 100]), pickRandom(random, [0.2, 0.5, 2])];
  const drift = minMean + difference * pickRandom(random, [-1, 0, 0.5, 1, 3]);
  return {
    expected: { minMean, maxMean: minMean + difference, noise: 1 },
    amounts: generateColumn(rowCount, () => drift + random.drawNormal()),
  };
}

const drawBinomial = (random: Random, trials: number, probability: number) =>
  accumulate(generateColumn(trials, () => +random.drawBernoulli(probability))).at(-1) ?? 0;

export const FILE_GENERATORS: Record<string, (random: Random, rowCount: number) => GeneratedFile> = {
  counts(random, rowCount) {
    const { expected, rate } = drawRates(random);
    return {
      text: formatCsv({ x: generateColumn(rowCount, () => random.drawPoisson(rate)) }),
      overrides: { kind: 'counts', expected },
    };
  },
  'counts over exposures'(random, rowCount) {
    const { expected, rate } = drawRates(random);
    const spread = pickRandom(random, [0.05, 0.3, 1]);
    const e = generateColumn(rowCount, () => +Math.exp(spread * random.drawNormal()).toFixed(3));
    const text = formatCsv({ x: e.map((length) => random.drawPoisson(rate * length)), e });
    return { text, overrides: { kind: 'counts', exposure: 'e', expected } };
  },
  'cumulative counts over a meter'(random, rowCount) {
    const { expected, rate } = drawRates(random);
    const e = generateColumn(rowCount, () => 0.01 + random.drawExponential());
    const text = formatCsv({ x: accumulate(e.map((length) => random.drawPoisson(rate * length))), e: accumulate(e) });
    return { text, overrides: { kind: 'totals', exposure: 'e', cumulativeExposure: 'totals', expected } };
  },
  values(random, rowCount) {
    const { expected, amounts } = drawSignal(random, rowCount);
    const digits = pickRandom(random, [1, 2, 4]);
    return { text: formatCsv({ x: amounts.map((x) => x.toFixed(digits)) }), overrides: { kind: 'values', expected } };
  },
  'a cumulative signal'(random, rowCount) {
    const { expected, amounts } = drawSignal(random, rowCount);
    const digits = pickRandom(random, [1, 2, 3, 4]);
    const text = formatCsv({
      n: generateColumn(rowCount, (index) => index),
      x: accumulate(amounts).map((x) => x.toFixed(digits)),
    });
    return { text, overrides: { kind: 'totals', measure: 'signal', expected } };
  },
  trials(random, rowCount) {
    const [minMean, size] = [pickRandom(random, [0.02, 0.1, 0.45]), pickRandom(random, [1, 5, 20])];
    const probability = minMean * pickRandom(random, [1, 2]);
    const text = formatCsv({ x: generateColumn(rowCount, () => drawBinomial(random, size, probability)) });
    return {
      text,
      overrides: { kind: 'counts', measure: 'trials', exposure: size, expected: { minMean, maxMean: 2 * minMean } },
    };
  },
  'two arms in a rollout'(random, rowCount) {
    const [baselineRate, ratio] = [pickRandom(random, [1, 5, 50]), pickRandom(random, [1, 2, 10])];
    const e = generateColumn(rowCount, (index) => 10 + (240 * index) / rowCount);
    const level = accumulate(generateColumn(rowCount, () => 0.1 * random.drawNormal())).map(
      (drift) => (baselineRate * Math.exp(drift)) / 1000,
    );
    const [x, b] = [
      e.map((exposure, index) => random.drawPoisson(ratio * level[index] * exposure)),
      e.map((exposure, index) => random.drawPoisson(level[index] * (1000 - exposure))),
    ];
    const baseline = {
      section: 'data.baseline',
      kind: 'counts',
      column: 'b',
      exposure: 'f',
      cumulativeExposure: null,
    } as const;
    const text = formatCsv({ x, e, b, f: e.map((exposure) => 1000 - exposure) });
    return {
      text,
      overrides: { kind: 'counts', measure: 'arms', exposure: 'e', baseline, expected: { maxMean: Infinity } },
    };
  },
  times(random, rowCount) {
    const { expected, rate } = drawRates(random);
    const x = accumulate(generateColumn(rowCount, () => random.drawExponential() / rate));
    return {
      text: formatCsv({ unit: x.map(() => pickRandom(random, ['A', 'B', 'C'])), x }),
      overrides: { kind: 'times', start: 0, expected },
    };
  },
  gaps(random, rowCount) {
    const { expected, rate } = drawRates(random);
    return {
      text: formatCsv({ x: generateColumn(rowCount, () => Math.ceil((10 * random.drawExponential()) / rate)) }),
      overrides: { kind: 'gaps', expected },
    };
  },
};
