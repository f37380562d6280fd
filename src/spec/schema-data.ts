// Schema of the `data` section.
import * as z from 'zod/mini';
import type { ModelName } from '../core/index';
import { defineListType, defineOptional, defineRequired, defineScalarType, textSchema } from './schema-parts';
import type { KeyMetadata, ScalarSchema } from './schema-parts';

const COUNT_MODELS: ModelName[] = ['poisson', 'binomial', 'two-rates'];

const columnSchema = defineScalarType("a column's name");
const columnOrNumberSchema = defineScalarType("a column's name or a number");
const timePointSchema = defineScalarType('a number or a date');
const columnListSchema = defineListType("a column's name, or a list of columns", columnSchema);
const cellListSchema = defineListType('a value, or a list of them', z.union([z.string(), z.number(), z.boolean()]));

type EnumSchema = z.ZodMiniEnum<Record<string, string>>;
type MatchSchema = z.ZodMiniRecord<z.ZodMiniString, z.ZodMiniNonOptional<typeof cellListSchema>>;

/** `suggestions` holds the keywords, with their descriptions. */
function defineEnumKey(suggestions: Record<string, string>, metadata: KeyMetadata): z.ZodMiniOptional<EnumSchema> {
  const names = Object.keys(suggestions);
  return defineOptional(z.enum(names), { ...metadata, snippet: `\${1|${names.join(',')}|}`, suggestions });
}

/** Defines a mapping from column names to cell values. `valueDescription` documents each entry. */
function defineMatchKey(valueDescription: string, metadata: KeyMetadata): z.ZodMiniOptional<MatchSchema> {
  const entry = defineRequired(cellListSchema, { description: valueDescription });
  return defineOptional(z.record(z.string(), entry), { snippet: '{ $1 }', ...metadata });
}

function defineColumnKey(description: string, metadata?: Partial<KeyMetadata>): z.ZodMiniOptional<ScalarSchema> {
  return defineOptional(columnSchema, { description, group: 'column', ...metadata });
}

const cumulativeExposure = z.strictObject({
  totals: defineColumnKey('The column that holds the exposure so far, from 0.'),
  counter: defineColumnKey('The column that holds the exposure so far, from the reading in its first row.'),
});
const exposure = z.union([cumulativeExposure, columnOrNumberSchema]);

const baseline = z.strictObject({
  where: defineMatchKey("The value that the baseline's rows have in this column.", {
    description:
      "Where each arm has rows of its own: the baseline's. They are read as the new arm's are, and paired with those by `clock`.",
    group: 'column',
  }),
  counts: defineColumnKey("The column that holds the baseline's events in each row."),
  totals: defineColumnKey("The column that holds the baseline's events so far, from 0."),
  counter: defineColumnKey("The column that holds the baseline's events so far, from the reading in its first row."),
  exposure: defineOptional(exposure, {
    description: "The baseline's exposure in each row. With `data.exposure`, it gives each row its own share.",
  }),
});

export const VALIDATION_CHECKS = {
  'running-total': 'A column that climbs holds the amount in each row.',
  'first-row': 'A running total starts from 0, one row before the first.',
  outlier: 'A value far from both hypotheses was really observed.',
  'total-row': 'A row that looks like a summary is an observation.',
  'repeated-times': 'Rows of several series are to be judged together.',
  'repeated-hour': 'Where the clocks go back, the order of the rows decides.',
  'time-of-day': 'A bare day means its midnight.',
  'late-start': 'The long wait for the first event was real.',
  'nothing-watched': 'Nothing happened between the start and the end.',
  'empty-cells': 'A row with no time, or no outcome, is no observation.',
  'no-match': '`where` and `event` are spelt as they are meant.',
} as const;

const data = z.strictObject({
  file: defineOptional(textSchema, {
    description: 'The CSV file, relative to the spec. Only `seqtest run --data` can do without it.',
    snippet: '${1:data.csv}',
    synonyms: ['path', 'csv'],
  }),
  times: defineOptional(columnListSchema, {
    description:
      'The column that holds the time of each event, as a number or a timestamp. `[Date, Time]` joins two. Needs `start`.',
    model: 'poisson',
    group: 'column',
    synonyms: ['timestamps'],
  }),
  gaps: defineColumnKey('The column that holds the time from each event to the next.', {
    model: 'poisson',
    synonyms: ['intervals'],
  }),
  counts: defineColumnKey('The column that holds the number of events in each row.', {
    model: COUNT_MODELS,
    synonyms: ['values'],
  }),
  values: defineColumnKey('The column that holds the amount of signal in each row.', {
    model: 'wiener',
    synonyms: ['counts'],
  }),
  means: defineColumnKey('The column that holds the mean of the signal over each row, such as a level that was read.', {
    model: 'wiener',
    synonyms: ['averages', 'readings', 'levels'],
  }),
  totals: defineColumnKey('The column that holds the count or the signal so far, from 0.', {
    synonyms: ['cumulative'],
  }),
  counter: defineColumnKey(
    'The column that holds a running total whose first row is the baseline. A count that falls has started again from 0.',
  ),
  event: defineMatchKey('The value, or the values, that make a row an event.', {
    description:
      "Which rows are events. For binomial, each row is then a trial; for two rates, each is an event, and these are the new arm's. With `times`, other rows only show that watching went on.",
    model: COUNT_MODELS,
    synonyms: ['events', 'outcome', 'failure'],
  }),
  exposure: defineOptional(exposure, {
    description:
      'The length of each row, or its number of trials: a column, or one number. `{ totals: hours }` and `{ counter: hours }` read a running total.',
    default: '1',
    dimension: 'time',
    synonyms: ['duration', 'trials'],
  }),
  baseline: defineOptional(baseline, {
    description: 'The columns, or the rows, of the baseline arm. The new arm has the usual keys.',
    snippet: '{ counts: $1 }',
    model: 'two-rates',
    synonyms: ['control', 'placebo', 'stable'],
  }),
  intensity: defineOptional(columnOrNumberSchema, {
    description: "The `u` in force in each row. Left out, it is the design's.",
    model: 'wiener',
    synonyms: ['u'],
  }),
  units: defineOptional(columnOrNumberSchema, {
    description:
      "With `times`: how many units run together, or the column that names each row's unit, which is then watched up to its last row. The test runs on their total time on test.",
    model: 'poisson',
    default: '1',
    synonyms: ['unit', 'fleet', 'systems'],
  }),
  where: defineMatchKey(
    'The value that a row must have in this column, or a list of them. Letter case and padding do not matter.',
    { description: 'Reads only the rows that have these values.', synonyms: ['filter', 'only', 'select'] },
  ),
  skip: defineMatchKey('A value, or a list of them, whose rows are left out.', {
    description: 'Leaves out the rows that have any of these values, such as a row of totals.',
    synonyms: ['exclude', 'except', 'ignore'],
  }),
  clock: defineOptional(columnListSchema, {
    description:
      "The column that dates each row's end. It gives the order and, without `exposure`, each row's length. `[Date, Time]` joins two.",
    synonyms: ['time', 'timestamp', 'date'],
  }),
  order: defineEnumKey(
    { 'oldest-first': 'The rows are read from the top down.', 'newest-first': 'The rows are read from the bottom up.' },
    { description: 'Which way the rows run, where there is no `clock`.', synonyms: ['sort', 'reverse'] },
  ),
  start: defineOptional(timePointSchema, {
    description:
      'When watching began. `times` needs it, and `clock` may have it. Earlier rows are left out and counted.',
    snippet: '${1:0}',
    synonyms: ['from', 'begin'],
  }),
  end: defineOptional(timePointSchema, {
    description: 'With `times`, `gaps` or `clock`: when watching ended, or `now`. Left out, it is the last row.',
    synonyms: ['to', 'until', 'stop'],
    suggestions: { now: 'Watching goes on, and the file is up to date.' },
  }),
  time_zone: defineOptional(textSchema, {
    description:
      'The zone of timestamps that have no offset, in the file and in `start` and `end`: a name, or an offset such as `+09:00`.',
    snippet: '${1:Europe/Berlin}',
    default: 'UTC',
    synonyms: ['zone', 'tz'],
  }),
  dates: defineEnumKey(
    { 'day-first': '01/02/2025 is 1 February.', 'month-first': '01/02/2025 is January 2.' },
    {
      description: 'The order of day and month, where no day above 12 in the column settles it.',
      synonyms: ['date_format', 'dayfirst'],
    },
  ),
  decimal: defineEnumKey(
    { point: '1,234 is over a thousand.', comma: '1.234 is over a thousand.' },
    { description: 'The decimal mark, where the cells of a column do not settle it.', synonyms: ['decimal_mark'] },
  ),
  percent: defineEnumKey(
    { hundredths: '5% is 0.05.', points: '5% is 5.' },
    { description: 'What a signal with a percent sign means, where the hypotheses do not settle it.', model: 'wiener' },
  ),
  missing: defineOptional(cellListSchema, {
    description: 'Cells that stand for no observation, beside empty ones, `null`, `NaN`, `NA` and `N/A`.',
    snippet: '[${1:-999}]',
    synonyms: ['na', 'nodata', 'na_values'],
  }),
  looks: defineEnumKey(
    { planned: "At the first row's end at or past each planned look.", rows: 'At the end of every row.' },
    { description: 'When the test looks at the rows.', default: 'planned' },
  ),
  final: defineEnumKey(
    { true: 'The last row is the last look.', false: 'More rows may come.' },
    {
      description: 'With `true`, no more data will come, so the test decides at the last row.',
      default: 'false',
      synonyms: ['finished', 'complete'],
    },
  ),
  as_is: defineOptional(cellListSchema, {
    description: 'Doubts about the file that you have looked into, and that are unfounded. Each error names its own.',
    snippet: '[$1]',
    suggestions: VALIDATION_CHECKS,
  }),
});

export const DATA_KEY = defineOptional(data, {
  description:
    'Observations to run the test on: `file`, and the key that says what its rows hold, such as `times`, `counts` or `values`.',
  snippet: '\n  file: ${1:data.csv}\n  $0',
});
