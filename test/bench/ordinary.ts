import { Random } from '../../src/numerics/random';
import {
  formatDuration,
  timeCall,
  timeExp,
  isError,
  printHeader,
  printRow,
  seqtest,
  formatGoalStatus,
} from './measure';
import SAMPLE from './ordinary-specs.json';

const RANDOM_SPEC_COUNT = 160;
/** Duration of one `Math.exp` on the machine for which the goals are stated. */
const REFERENCE_EXP_MS = 10e-6;
const GOALS = [
  { quantile: 0.5, time: 10 },
  { quantile: 0.95, time: 50 },
  { quantile: 1, time: 500 },
];
const CONTROLLED_GOAL_MS = 1000;
/** A slower solve is timed only once, since warm-up is negligible at this duration. */
const MAX_REPEATED_MS = 2000;

const roundValue = (value: number) => Number(value.toPrecision(3));

/** Returns `count` random, realistic specs that cover every model, schedule and objective. */
function generateSpecs(seed: number, count: number) {
  const random = new Random(seed, 0);
  const pick = <T>(...choices: T[]) => choices[Math.floor((1 - random.drawUniform()) * choices.length)];
  const buildHypotheses = (h0: number, ratio: number) => ({ h0, h1: roundValue(h0 * ratio) });
  const models = [
    () => ({
      model: 'binomial',
      proportions: buildHypotheses(pick(0.001, 0.01, 0.05, 0.1, 0.2), pick(0.5, 1.5, 2, 3, 4)),
    }),
    () => ({
      model: 'two-rates',
      ratio: buildHypotheses(1, pick(0.3, 0.7, 1.25, 1.5, 2, 3)),
      share: pick(0.05, 0.1, 0.25, 0.5),
    }),
    () => ({ model: 'poisson', rates: buildHypotheses(pick(0.001, 0.2, 1, 40), pick(0.5, 1.25, 1.5, 2, 3)) }),
    () => ({ model: 'wiener', drift: { h0: 0, h1: pick(-0.3, 0.2, 0.5, 2) }, noise: pick(1, 2.5, 12) }),
  ];
  return Array.from({ length: count }, (_, index) => {
    const targets = { false_alarm: pick(0.01, 0.025, 0.05, 0.1), miss: pick(0.05, 0.1, 0.2) };
    const baseSpec = { ...models[index % models.length](), targets };
    const roundTime = ['binomial', 'two-rates'].includes(baseSpec.model) ? Math.ceil : roundValue;
    const [maxTime, lookCount] = [seqtest.solve(baseSpec).fixed.time * pick(1.2, 1.5, 2), pick(3, 5, 10, 20)];
    const interval = roundTime(maxTime / lookCount);
    const unevenLooks = Array.from({ length: lookCount }, (_, look) =>
      roundTime(maxTime * ((look + 1) / lookCount) ** 0.8),
    );
    const schedule = pick<object>(
      pick({}, { look_every: interval }),
      { deadline: roundTime(maxTime) },
      { look_every: interval, deadline: Number((interval * lookCount).toPrecision(12)) },
      { looks: [...new Set(unevenLooks)] },
    );
    const objective = pick<object>(
      {},
      { fastest_at: 'worst' },
      { fastest_at: pick('h0', 'h1') },
      { stop_early: pick('h0', 'h1') },
      { stop_early: 'h1', fastest_at: 'h1' },
    );
    return { ...baseSpec, ...schedule, ...(('deadline' in schedule || 'looks' in schedule) && objective) };
  });
}

const hasScheduledControl = (spec: object) =>
  'control' in spec && ['deadline', 'look_every', 'looks'].some((key) => key in spec);

/** Takes each spec's minimum time over three passes of the list, so that a spec is not solved twice in a row. */
function timeSpecs(specs: object[]) {
  const timings = specs.map((spec) => ({ spec, time: Infinity, error: undefined }));
  for (let round = 0; round < 3; round++) {
    for (const timing of timings.filter(({ time }) => round === 0 || time < MAX_REPEATED_MS)) {
      const solveSpec = () => (timing.error = seqtest.solve(timing.spec).diagnostics.find(isError));
      timing.time = Math.min(timing.time, timeCall(solveSpec));
    }
  }
  return timings.sort((left, right) => left.time - right.time);
}

const buildControlSpec = (rest: object) => ({
  model: 'wiener',
  control: { cost: 'u^3', range: '0 < u <= 10' },
  ...rest,
});
const CONTROLLED_SPECS = [{ deadline: 0.5 }, { deadline: 0.5, look_every: 0.05 }, { look_every: 0.1 }].flatMap(
  (schedule) => [
    buildControlSpec({ ...schedule, costs: { miss: 100, false_alarm: 100 }, prior: 0.5 }),
    buildControlSpec({ ...schedule, targets: { false_alarm: 0.05, miss: 0.1 } }),
  ],
);

/** Times the library's `solve` on ordinary specs. The environment variable SEED selects other random specs. */
export function benchmarkOrdinarySpecs() {
  const scale = timeExp() / REFERENCE_EXP_MS;
  const groups = [
    ['ordinary-specs.json', SAMPLE.filter((spec) => !hasScheduledControl(spec)), GOALS],
    ['drawn for every model and objective', generateSpecs(Number(process.env.SEED ?? 1), RANDOM_SPEC_COUNT), GOALS],
    [
      'control with a schedule',
      [...SAMPLE.filter(hasScheduledControl), ...CONTROLLED_SPECS],
      GOALS.map(({ quantile }) => ({ quantile, time: CONTROLLED_GOAL_MS })),
    ],
  ] as const;
  printHeader('Ordinary specs, warm', 'specs', 'median', '95th percentile', 'slowest', 'refused', 'goal here', 'times');
  const outliers = groups.flatMap(([name, specs, goals]) => {
    const timings = timeSpecs([...specs]);
    const failed = timings.filter(({ error }) => error);
    const times = goals.map(({ quantile }) => timings[Math.ceil(quantile * timings.length) - 1].time);
    printRow(
      `${name} (${timings.length})`,
      ...times.map(formatDuration),
      String(failed.length),
      [...new Set(goals.map(({ time }) => formatDuration(time * scale)))].join(' / '),
      formatGoalStatus(goals.every(({ time }, index) => times[index] <= time * scale)),
    );
    return [...new Set([...failed, ...timings.slice(-Math.ceil(timings.length / 20)).reverse()])];
  });
  printHeader('The refused, and the slowest twentieth', 'time', 'spec');
  for (const { spec, time, error } of outliers) {
    printRow(formatDuration(time), `\`${JSON.stringify(spec)}\` ${error?.message ?? ''}`);
  }
}
