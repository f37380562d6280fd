// The single definition of spec keys, used by validation, completion, hover, the JSON Schema and the reference page.
import * as z from 'zod/mini';
import { DATA_KEY } from './schema-data';
import { defineHypothesisPair, LOSS_AND_CONTROL_KEYS, MODEL_KEYS } from './schema-models';
import {
  defineListType,
  defineOptional,
  defineRequired,
  defineScalarType,
  MODEL_NAMES,
  numberListSchema,
  numberSchema,
  overrideIfDiscrete,
  textSchema,
} from './schema-parts';

const MISS_SYNONYMS = ['beta', 'false_negative', 'type2', 'consumer_risk', 'a'];
const FALSE_ALARM_SYNONYMS = ['alpha', 'false_positive', 'type1', 'producer_risk', 'fa', 'b'];

const costs = z.strictObject({
  time: defineOptional(numberSchema, {
    description: 'The cost of one unit of time spent observing (c).',
    dimension: 'per-time',
    snippet: '${1:1}',
    default: '1',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `The cost of one ${unit} (c).`,
      dimension: 'per-step',
    })),
    synonyms: ['trial', 'event', 'sample', 'c', 'observation', 'delay'],
  }),
  miss: defineOptional(numberSchema, {
    description: 'The cost of deciding H0 when H1 holds (a). It multiplies the loss under H1.',
    snippet: '${1:10}',
    default: '1',
    synonyms: MISS_SYNONYMS,
  }),
  false_alarm: defineOptional(numberSchema, {
    description: 'The cost of deciding H1 when H0 holds (b). It multiplies the loss under H0.',
    snippet: '${1:10}',
    default: '1',
    synonyms: FALSE_ALARM_SYNONYMS,
  }),
});

const targets = z.strictObject({
  false_alarm: defineRequired(numberSchema, {
    description: "The chance of deciding H1 when H0 holds, such as `0.05` or `5%`: α, or the producer's risk.",
    snippet: '${1:5%}',
    synonyms: FALSE_ALARM_SYNONYMS,
  }),
  miss: defineRequired(numberSchema, {
    description:
      "The chance of deciding H0 when H1 holds, such as `0.1` or `10%`: β, the consumer's risk, or 1 minus the power.",
    snippet: '${1:10%}',
    synonyms: MISS_SYNONYMS,
    complement: 'power',
  }),
});

const labels = defineHypothesisPair(
  { description: 'What deciding H0 is called.', snippet: '${1:accept}' },
  { description: 'What deciding H1 is called.', snippet: '${1:reject}' },
  textSchema,
);

const whatIf = z.strictObject({
  truth: defineOptional(numberListSchema, {
    description:
      'True values, at, between or beyond the hypotheses: rates, drifts, proportions or ratios. They are rates even where the spec gives `mtbf`.',
    dimension: 'per-time',
    snippet: '[${1:1, 2.5, 5}]',
    group: 'thetas',
    getModelOverrides: ({ theta }) => ({
      description: `True ${theta.name}s, at, between or beyond the hypotheses.`,
      snippet: `[\${1:${theta.examples}}]`,
    }),
    synonyms: ['rates', 'drift', 'proportions', 'ratio'],
  }),
  mtbf: defineOptional(numberListSchema, {
    description: 'True mean times between events, in place of `truth`.',
    dimension: 'time',
    snippet: '[${1:1500, 4000}]',
    model: 'poisson',
    group: 'thetas',
    synonyms: ['mttf'],
  }),
  times: defineOptional(numberListSchema, {
    description: 'Times at which to give the chance that the test has ended.',
    dimension: 'time',
    snippet: '[${1:0.5, 1}]',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `Numbers of ${unit}s by which to give the chance that the test has ended.`,
      snippet: '[${1:50, 100}]',
      dimension: 'steps',
    })),
    synonyms: ['trials', 'events'],
  }),
  discount_rates: defineOptional(numberListSchema, {
    description: 'Rates r at which to give the Laplace transform of the stopping time τ: the mean of exp(−r·τ).',
    dimension: 'per-time',
    snippet: '[${1:0.1, 1}]',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `Rates r at which to give the mean of exp(−r·N), where N is the number of ${unit}s that the test takes.`,
      dimension: 'per-step',
    })),
    synonyms: ['laplace'],
  }),
});

const sweepRange = z.strictObject({
  from: defineRequired(numberSchema, {
    description: 'The first value.',
    dimension: 'either',
    snippet: '${1:1}',
    synonyms: ['start', 'min'],
  }),
  to: defineRequired(numberSchema, {
    description: 'The last value.',
    dimension: 'either',
    snippet: '${1:10}',
    synonyms: ['end', 'stop', 'max'],
  }),
  points: defineRequired(numberSchema, {
    description: 'How many values, both ends included.',
    snippet: '${1:100}',
    synonyms: ['n', 'count', 'steps'],
  }),
  scale: defineOptional(z.enum(['linear', 'log']), {
    description: 'How the values are spaced.',
    snippet: '${1|log,linear|}',
    default: 'linear',
    suggestions: { linear: 'In equal steps.', log: 'In equal ratios.' },
  }),
});

const sweepAxis = defineRequired(z.union([sweepRange, numberListSchema]), {
  description: 'The values that this param takes: a range, or a list.',
  dimension: 'either',
  snippet: '{ from: ${1:1}, to: ${2:10}, points: ${3:100} }',
});

const param = defineRequired(numberSchema, {
  description: 'A named number, for use in any formula.',
  dimension: 'either',
  snippet: '${1:1}',
});

export const SPEC_SCHEMA = z.strictObject({
  title: defineOptional(textSchema, {
    description: 'A name for the test, shown in the panel and in reports.',
    synonyms: ['name', 'description'],
  }),
  model: defineRequired(z.enum(MODEL_NAMES), {
    description: 'What is observed.',
    snippet: `\${1|${MODEL_NAMES.join()}|}`,
    synonyms: ['process', 'type'],
    suggestions: {
      poisson: 'Events that come at random, at one of two rates.',
      wiener: 'A noisy signal, with one of two drifts.',
      binomial: 'Trials that each pass or fail, with one of two chances of an event.',
      'two-rates': 'Events in a new arm, against a baseline arm whose rate is unknown and may drift.',
    },
  }),
  params: defineOptional(z.record(z.string(), param), {
    description: 'Named numbers, in any order, for use in formulas, sweeps and sliders.',
    snippet: '\n  ${1:a}: ${2:1}',
    synonyms: ['parameters', 'variables', 'vars', 'constants'],
  }),
  ...MODEL_KEYS,
  time_unit: defineOptional(textSchema, {
    description:
      'The unit of every rate, time and cost of time. Any label will do; `seconds`, `minutes`, `hours`, `days`, `weeks` and `years` also convert timestamps in data.',
    snippet: '${1:hours}',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `The unit of the clock, for any rate or timestamp. The test's length is still counted in ${unit}s.`,
    })),
    synonyms: ['unit', 'units'],
    suggestions: {
      seconds: '',
      minutes: '60 seconds.',
      hours: '60 minutes.',
      days: '24 hours.',
      weeks: '7 days.',
      years: '365.25 days.',
    },
  }),
  costs: defineOptional(costs, {
    description: 'What time and the two errors cost, all in one currency. The test has the least expected total cost.',
    snippet: '\n  time: ${1:1}\n  miss: ${2:10}\n  false_alarm: ${3:10}',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `What each ${unit} and the two errors cost, all in one currency. The test has the least expected total cost.`,
      snippet: '\n  time: ${1:1}\n  miss: ${2:1000}\n  false_alarm: ${3:1000}',
    })),
  }),
  targets: defineOptional(targets, {
    description: 'The chances of error to meet, in place of the two error costs. They must add up to less than 1.',
    snippet: '{ false_alarm: ${1:5%}, miss: ${2:10%} }',
    synonyms: ['errors', 'risks'],
  }),
  prior: defineOptional(defineScalarType('minimax, a probability or an inequality'), {
    description:
      'The chance that H1 holds, before any data. `minimax` designs for the worst case, and an inequality in `p` for the worst case in that range. With `targets` it is a number, by default 0.5.',
    snippet: '${1:0.5}',
    default: 'minimax',
    variable: 'p',
    suggestions: {
      minimax: 'The least risk in the worst case.',
      '0.5': 'Both hypotheses are as likely.',
      '0.2 <= p <= 0.6': 'The worst case in a range.',
    },
  }),
  ...LOSS_AND_CONTROL_KEYS,
  deadline: defineOptional(numberSchema, {
    description: 'The time by which the test must decide.',
    dimension: 'time',
    snippet: '${1:40}',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `The most ${unit}s that the test may take.`,
      snippet: '${1:200}',
      dimension: 'steps',
    })),
    synonyms: ['horizon', 'max_time', 'timeout', 'max_trials', 'max_events', 'max_n', 'sample_size'],
  }),
  look_every: defineOptional(numberSchema, {
    description:
      'The time between looks, where data are not watched all the time. A deadline must be a multiple of it.',
    dimension: 'time',
    snippet: '${1:1}',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `The number of ${unit}s from one look to the next. A deadline must be a multiple of it.`,
      snippet: '${1:10}',
      default: '1',
      dimension: 'steps',
    })),
    synonyms: ['interval', 'group_size', 'batch_size'],
  }),
  looks: defineOptional(numberListSchema, {
    description: 'The time of each look, in place of `look_every` and `deadline`. The last look is the deadline.',
    dimension: 'time',
    snippet: '[${1:15, 35, 50}]',
    getModelOverrides: overrideIfDiscrete((unit) => ({
      description: `The number of ${unit}s so far at each look, in place of \`look_every\` and \`deadline\`. The last look is the deadline.`,
      dimension: 'steps',
    })),
    synonyms: ['analyses', 'stages', 'look_at', 'schedule', 'interims'],
  }),
  fastest_at: defineOptional(defineListType('worst, h0, h1, a number or a list of them', numberSchema), {
    description:
      'Where the test is to be shortest on average: in the `worst` case, under `h0` or `h1`, at a true value, or over a list of these. With `mtbf`, a value is an MTBF. It needs `targets` and a deadline. Left out, the test is shortest at the prior.',
    snippet: '${1|worst,h0,h1|}',
    synonyms: ['fastest', 'optimise_at', 'optimize_at', 'objective'],
    suggestions: {
      worst: 'The least greatest mean length, over all true values (the Kiefer–Weiss test).',
      h0: 'The least mean length if H0 holds.',
      h1: 'The least mean length if H1 holds.',
    },
  }),
  stop_early: defineOptional(z.enum(['both', 'h0', 'h1']), {
    description: 'The verdicts that may come before the deadline.',
    snippet: '${1|h1,h0,both|}',
    default: 'both',
    synonyms: ['early_stopping', 'early_stop', 'stop'],
    suggestions: {
      both: 'Either verdict may end the test.',
      h0: 'Only H0 (futility). H1 waits for the deadline.',
      h1: 'Only H1 (efficacy, or a safety signal). H0 waits for the deadline.',
    },
  }),
  labels: defineOptional(labels, {
    description: 'Your words for the two verdicts, wherever people read them. JSON keeps `h0` and `h1`.',
    snippet: '{ h0: ${1:accept}, h1: ${2:reject} }',
    synonyms: ['verdicts'],
  }),
  confidence: defineOptional(numberSchema, {
    description: 'The confidence level of the interval and the bounds that are estimated after a verdict.',
    snippet: '${1:90%}',
    default: '95%',
    synonyms: ['confidence_level', 'conf'],
  }),
  what_if: defineOptional(whatIf, {
    description: 'How the designed test behaves if the truth is something else. It needs `truth` or `mtbf`.',
    snippet: '\n  truth: [${1:1, 2.5, 5}]',
    getModelOverrides: ({ theta }) => ({ snippet: `\n  truth: [\${1:${theta.examples}}]` }),
  }),
  sweep: defineOptional(z.record(z.string(), sweepAxis), {
    description: 'Solves the spec for many values of one or two params.',
    snippet: '\n  ${1:a}: { from: ${2:1}, to: ${3:10}, points: ${4:100} }',
  }),
  data: DATA_KEY,
});

type Paths<Value> = Value extends readonly unknown[] | string | number | undefined
  ? never
  : { [Name in keyof Value & string]-?: Name | `${Name}.${Paths<Value[Name]>}` }[keyof Value & string];

/** The dotted path of a key, such as `costs.miss`. */
export type KeyPath = Paths<z.infer<typeof SPEC_SCHEMA>>;
