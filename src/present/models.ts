// Model-specific user-facing text. No other module in this layer branches on the model.
import type { Design, ModelName, Problem, TwoRatesProblem } from '../core/index';
import type { Chart } from './chart';
import { buildPoissonPriorCharts } from './sections/poisson-charts';
import { citeSource } from './citations';

/** Terms for the sample size, which is a time or a number of trials or events. */
export interface SampleSizeTerms {
  /** As in "the mean time". */
  noun: string;
  /** As in "less time". */
  comparative: string;
  /** As in "the cost of a unit of time". */
  singleUnit: string;
  /** As in "a test of fixed length". */
  sizeNoun: string;
  /** Variable name in formulas. */
  symbol: string;
  /** Plural name of the unit counted; null for time, which uses the spec's unit. */
  countNoun: string | null;
  /** Suffix that distinguishes `noun` from the statistic X, as in " in both arms". */
  qualifier: string;
}

const TIME_TERMS: SampleSizeTerms = {
  noun: 'time',
  comparative: 'less time',
  singleUnit: 'a unit of time',
  sizeNoun: 'length',
  symbol: 't',
  countNoun: null,
  qualifier: '',
};

function createCountTerms(countNoun: string, singleUnit: string, qualifier = ''): SampleSizeTerms {
  return {
    noun: `number of ${countNoun}`,
    comparative: `fewer ${countNoun}`,
    singleUnit,
    sizeNoun: 'size',
    symbol: 'n',
    countNoun,
    qualifier,
  };
}

export interface ModelTerms {
  title: string;
  sampleSize: SampleSizeTerms;
  /** Name of the parameter under test. */
  parameter: string;
  getParameterUnit(timeUnit: string): string | null;
  /** Name of the statistic X in a sentence; `statisticLabel` is its axis label. */
  statistic: string;
  statisticLabel: string;
  /** Plural name of what X counts; null if X is continuous. */
  eventNoun: string | null;
  /** Suffix that says which count X is, where there are several. */
  eventQualifier?: string;
  /** Whether parameter values are formatted as percentages. */
  isPercentage?: boolean;
  /** Returns the total event rate at `theta` divided by the baseline rate. Only where the sample size is in events. */
  getRateFactor?(problem: Problem, theta: number): number;
  /** Report text: the model's assumptions, and the solution method for a test with no deadline or looks. */
  assumption: string;
  openEndedMethod?: string;
  /** Returns the charts that explain the least favorable prior of a test with no deadline or looks. */
  buildPriorCharts?(problem: Problem, design: Design): Chart[];
}

export const MODEL_TERMS: Record<ModelName, ModelTerms> = {
  poisson: {
    title: 'Test of a Poisson rate',
    sampleSize: TIME_TERMS,
    parameter: 'rate',
    getParameterUnit: (timeUnit) => `events per ${timeUnit}`,
    statistic: 'the count',
    statisticLabel: 'Events so far',
    eventNoun: 'events',
    assumption: 'Events are taken to arrive independently at a constant rate (a Poisson process).',
    openEndedMethod: `The limits solve the free-boundary problem of ${citeSource('poissonPaper')}. Errors and times allow for events that overshoot a line, so they are exact rather than Wald's approximations.`,
    buildPriorCharts: buildPoissonPriorCharts,
  },
  binomial: {
    title: 'Test of a proportion',
    sampleSize: createCountTerms('trials', 'a trial'),
    parameter: 'proportion',
    isPercentage: true,
    getParameterUnit: () => null,
    statistic: 'the number of events',
    statisticLabel: 'Events so far',
    eventNoun: 'events',
    assumption: 'Trials are taken to be independent, each with the same chance of an event (a binomial model).',
  },
  'two-rates': {
    title: 'Test of one rate against another',
    sampleSize: createCountTerms('events', 'an event', ' in both arms'),
    parameter: 'ratio',
    getParameterUnit: () => 'new arm to baseline',
    statistic: "the new arm's count",
    statisticLabel: 'Events in the new arm',
    eventQualifier: ' in the new arm',
    getRateFactor: ({ share }: TwoRatesProblem, ratio) => 1 - share + share * ratio,
    eventNoun: 'events',
    assumption:
      "Events are taken to arrive independently in both arms, at rates that may drift but keep a constant ratio. Given the number in both, the new arm's count is then binomial, whatever the baseline's rate.",
  },
  wiener: {
    title: 'Test of a Wiener drift',
    sampleSize: TIME_TERMS,
    parameter: 'drift',
    getParameterUnit: (timeUnit) => `per ${timeUnit}`,
    statistic: 'the signal X',
    statisticLabel: 'Signal X',
    eventNoun: null,
    assumption:
      'The signal is taken to follow dX = drift · u dt + noise dW, where the drift is constant, the noise is known, u is the intensity and W is a Wiener process.',
    openEndedMethod: `The intensity and the limits follow Theorem 4.1 of ${citeSource('wienerPaper')}, extended to unequal costs. Errors and times are those of a Wiener process leaving an interval, in closed form.`,
  },
};
