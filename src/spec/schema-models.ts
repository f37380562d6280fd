// Schema of the model-specific keys.
import * as z from 'zod/mini';
import {
  defineOptional,
  defineRequired,
  defineScalarType,
  numberListSchema,
  numberSchema,
  registerType,
  type KeyMetadata,
  type ScalarSchema,
} from './schema-parts';

const H0_SYNONYMS = ['null', 'h_0', 'ho', 'good'];
const H1_SYNONYMS = ['alternative', 'alt', 'ha', 'h_1', 'bad'];

const formulaSchema = defineScalarType('a formula');
const inequalitiesSchema = registerType('an inequality, or a list of them', z.union([z.string(), z.array(z.string())]));

type HypothesisPairSchema = z.ZodMiniObject<Record<'h0' | 'h1', z.ZodMiniNonOptional<ScalarSchema>>, z.core.$strict>;

/** Returns a section with the required keys `h0` and `h1`. Their synonyms extend the common ones. */
export function defineHypothesisPair(h0: KeyMetadata, h1: KeyMetadata, schema = numberSchema): HypothesisPairSchema {
  return z.strictObject({
    h0: defineRequired(schema, { ...h0, synonyms: [...H0_SYNONYMS, ...(h0.synonyms ?? [])] }),
    h1: defineRequired(schema, { ...h1, synonyms: [...H1_SYNONYMS, ...(h1.synonyms ?? [])] }),
  });
}

const rates = defineHypothesisPair(
  { description: 'Events per unit of time if H0 holds.', dimension: 'per-time', snippet: '${1:1}' },
  { description: 'Events per unit of time if H1 holds.', dimension: 'per-time', snippet: '${1:5}' },
);

const mtbf = defineHypothesisPair(
  { description: 'The mean time between events if H0 holds.', dimension: 'time', snippet: '${1:2000}' },
  { description: 'The mean time between events if H1 holds.', dimension: 'time', snippet: '${1:1000}' },
);

const drift = z.strictObject({
  h0: defineOptional(numberSchema, {
    description: 'The drift if H0 holds.',
    dimension: 'per-time',
    snippet: '${1:0}',
    default: '0',
    synonyms: H0_SYNONYMS,
  }),
  h1: defineOptional(numberSchema, {
    description: 'The drift if H1 holds.',
    dimension: 'per-time',
    snippet: '${1:1}',
    default: '1',
    synonyms: H1_SYNONYMS,
  }),
});

const proportions = defineHypothesisPair(
  { description: 'The chance of an event in one trial if H0 holds.', snippet: '${1:1%}', synonyms: ['p0', 'aql'] },
  {
    description: 'The chance of an event in one trial if H1 holds.',
    snippet: '${1:5%}',
    synonyms: ['p1', 'lql', 'rql', 'ltpd'],
  },
);

const ratio = defineHypothesisPair(
  { description: "The new arm's rate over the baseline's if H0 holds: 1 for no change.", snippet: '${1:1}' },
  { description: "The new arm's rate over the baseline's if H1 holds.", snippet: '${1:2}' },
);

const lossFormulas = defineHypothesisPair(
  { description: 'The loss of reporting `d` when H0 holds.', snippet: '${1:d^2}', variable: 'd' },
  { description: 'The loss of reporting `d` when H1 holds.', snippet: '${1:(1-d)^2}', variable: 'd' },
  formulaSchema,
);

const customLoss = z.strictObject({
  ...lossFormulas.shape,
  decisions: defineOptional(numberListSchema, {
    description: 'The values of `d` that may be reported, each from 0 to 1. Left out, any `d` from 0 to 1 may be.',
    snippet: '[${1:0, 0.5, 1}]',
  }),
});

const control = z.strictObject({
  cost: defineOptional(formulaSchema, {
    description: 'What observing at intensity `u` costs per unit of time, on top of `costs.time` (φ).',
    snippet: '${1:u^2}',
    default: '0',
    variable: 'u',
    synonyms: ['phi'],
  }),
  range: defineOptional(inequalitiesSchema, {
    description: 'The intensities that may be used. A list allows those that meet any of its inequalities.',
    snippet: '${1:0 < u <= 1}',
    variable: 'u',
    synonyms: ['bounds', 'interval'],
    suggestions: {
      'u > 0': 'Any positive intensity.',
      '0 < u <= 1': 'Up to a limit.',
      'u != 0': 'Any intensity, of either sign.',
    },
  }),
  levels: defineOptional(numberListSchema, {
    description: 'Single intensities that may be used, beside any `range`.',
    snippet: '[${1:1, 2, 4}]',
    synonyms: ['values'],
  }),
});

export const MODEL_KEYS = {
  rates: defineOptional(rates, {
    description:
      'Events per unit of time under each hypothesis. Either may be the larger. A Poisson spec needs this or `mtbf`.',
    snippet: '{ h0: ${1:1}, h1: ${2:5} }',
    model: 'poisson',
    group: 'hypotheses',
    synonyms: ['lambda', 'hypotheses', 'drift', 'proportions'],
  }),
  mtbf: defineOptional(mtbf, {
    description: 'The mean time between events under each hypothesis, in place of `rates`.',
    snippet: '{ h0: ${1:2000}, h1: ${2:1000} }',
    model: 'poisson',
    group: 'hypotheses',
    synonyms: ['mttf'],
  }),
  drift: defineOptional(drift, {
    description: 'The mean signal per unit of time, at `u` = 1, under each hypothesis: dX = drift·u dt + noise dW.',
    snippet: '{ h0: ${1:0}, h1: ${2:1} }',
    model: 'wiener',
    group: 'hypotheses',
    synonyms: ['mu', 'mean', 'means', 'hypotheses', 'rates'],
  }),
  noise: defineOptional(numberSchema, {
    description: 'The standard deviation of the signal over one unit of time.',
    snippet: '${1:1}',
    default: '1',
    model: 'wiener',
    synonyms: ['sigma', 'sd', 'std'],
  }),
  proportions: defineOptional(proportions, {
    description:
      'The chance of an event, such as a defect or a response, in one trial under each hypothesis. Either may be the larger.',
    snippet: '{ h0: ${1:1%}, h1: ${2:5%} }',
    model: 'binomial',
    group: 'hypotheses',
    synonyms: ['p', 'probability', 'probabilities', 'hypotheses', 'rates'],
  }),
  ratio: defineOptional(ratio, {
    description: "The new arm's rate of events over the baseline's, under each hypothesis. Either may be the larger.",
    snippet: '{ h0: ${1:1}, h1: ${2:2} }',
    model: 'two-rates',
    group: 'hypotheses',
    synonyms: ['rate_ratio', 'relative_risk', 'rr', 'hypotheses'],
  }),
  share: defineOptional(numberSchema, {
    description: "The new arm's planned share of the exposure, such as its part of the traffic or of the follow-up.",
    snippet: '${1:10%}',
    default: '50%',
    model: 'two-rates',
    synonyms: ['allocation', 'split', 'traffic'],
  }),
  baseline_rate: defineOptional(numberSchema, {
    description:
      'The events that you expect per `time_unit` in both arms together, if both have the rate of the baseline. It only shows how long the test may take: the rule and its errors do not depend on it.',
    snippet: '${1:10}',
    dimension: 'per-time',
    model: 'two-rates',
    synonyms: ['baseline', 'base_rate', 'usual_rate', 'expected_rate'],
  }),
};

export const LOSS_AND_CONTROL_KEYS = {
  loss: defineOptional(z.union([z.enum(['zero-one', 'absolute', 'squared', 'cross-entropy']), customLoss]), {
    description:
      'How the report `d` is scored, where 0 stands for H0 and 1 for H1: by name, or by a formula in `d` for each hypothesis.',
    snippet: '${1|zero-one,absolute,squared,cross-entropy|}',
    default: 'zero-one',
    model: 'wiener',
    suggestions: {
      'zero-one': 'A wrong decision costs in full, a right one nothing.',
      absolute: 'The distance from d to the truth. It gives the same test as zero-one.',
      squared: 'The square of the distance from d to the truth.',
      'cross-entropy': 'Minus the logarithm of the probability that d gives to the truth.',
      '{ h0: d^2, h1: (1-d)^2 }': 'Formulas of your own.',
    },
  }),
  control: defineOptional(control, {
    description:
      'Lets the test choose the intensity `u` of the signal, at a cost. It needs `range`, `levels` or both. Left out, `u` is 1 and costs nothing.',
    snippet: '\n  cost: ${1:u^2}\n  range: ${2:0 < u <= 1}',
    model: 'wiener',
  }),
};
