import { HYPOTHESES, type Results, type Hypothesis } from '../core/index';
import { capitalize, HYPOTHESIS_NAMES } from './text-format';
import type { Terminology } from './terminology';

type FieldKind = 'probability' | 'time' | 'theta' | 'cost' | 'number';

/** A numeric field of `Results`, with its label and explanation. */
export interface ResultField {
  path: string;
  label: string;
  kind: FieldKind;
  unit: string;
  explanation: string;
  /** Spec keys whose hover shows this field. */
  drivenBy: string[];
  /** Whether the field is null in brief results. */
  requiresFullResults: boolean;
  read(results: Results): number | null;
}

/** Returns a function that reads the dotted `path`, of at most three segments. A missing value reads as null. */
export function createPathReader(path: string): (results: Results) => unknown {
  type Tree = Record<string, Record<string, Record<string, unknown> | null> | null>;
  const [first, second, third] = path.split('.');
  return (results) => {
    const root = (results as unknown as Tree)[first];
    if (second === undefined || !root) return root ?? null;
    return third === undefined ? (root[second] ?? null) : (root[second]?.[third] ?? null);
  };
}

type FieldEntry = [path: string, kind: FieldKind, label: string, explanation: string, drivenBy: string];

export function listResultFields(terms: Terminology): ResultField[] {
  return listFieldEntries(terms).map(([path, kind, label, explanation, drivenBy]) => ({
    path,
    kind,
    label,
    unit: (kind === 'time' ? terms.unit : kind === 'theta' ? terms.parameterUnit : null) ?? '',
    explanation,
    drivenBy: drivenBy.split(' '),
    requiresFullResults: /^fixed|^worst|medianTime|p95Time/.test(path),
    read: (kind === 'theta' ? createThetaReader(path, terms) : createPathReader(path)) as ResultField['read'],
  }));
}

function createThetaReader(path: string, terms: Terminology): ResultField['read'] {
  const read = createPathReader(path) as ResultField['read'];
  return (results) => {
    const theta = read(results);
    return theta === null ? null : terms.toSpecScale(theta);
  };
}

function listHypothesisEntries(hypothesis: Hypothesis, terms: Terminology): FieldEntry[] {
  const { noun } = terms.sampleSize;
  const name = HYPOTHESIS_NAMES[hypothesis];
  const [errorName, errorKey] = hypothesis === 'h0' ? ['False alarm', 'false_alarm'] : ['Miss', 'miss'];
  const oppositeVerdict = terms.formatVerdict(hypothesis === 'h0' ? 'h1' : 'h0');
  const hypothesisKeys = ['rates', 'mtbf', 'drift', 'proportions', 'ratio']
    .map((section) => `${section}.${hypothesis}`)
    .join(' ');
  // prettier-ignore
  return [
    [`${hypothesis}.errorProbability`, 'probability', `${errorName} chance`, `The chance of the verdict ${oppositeVerdict} when ${name} holds: ${terms.formatHypothesis(hypothesis)}.`, `costs.${errorKey} targets.${errorKey} look_every looks ${hypothesisKeys}`],
    [`${hypothesis}.meanTime`, 'time', `Mean ${noun} under ${name}`, `How long the test runs on average when ${name} holds.`, `fastest_at stop_early share costs.time noise look_every time_unit what_if ${hypothesisKeys}`],
    [`${hypothesis}.medianTime`, 'time', `Median ${noun} under ${name}`, `Half of all runs have stopped by then when ${name} holds.`, hypothesisKeys],
    [`${hypothesis}.p95Time`, 'time', `95th percentile of the ${noun} under ${name}`, `19 runs in 20 have stopped by then when ${name} holds.`, `deadline ${hypothesisKeys}`],
    [`${hypothesis}.risk`, 'cost', `Risk under ${name}`, `The expected cost of the errors and the ${noun} when ${name} holds.`, `prior costs.${errorKey} loss.${hypothesis}`],
  ];
}

function listFieldEntries(terms: Terminology): FieldEntry[] {
  const { noun, singleUnit, sizeNoun } = terms.sampleSize;
  const intensity: [string, string] = terms.isScheduled
    ? ['Intensity at the start', 'The intensity with which the test begins.']
    : ['Best intensity u*', 'The intensity that buys information most cheaply.'];
  const prefix = terms.hasTargets ? 'Implied ' : '';
  // prettier-ignore
  return [
    ['prior', 'number', 'Prior P(H1)', 'The chance of H1 that the test is designed for: the least favourable one under minimax or a range.', 'prior'],
    ['risk', 'cost', capitalize(`${prefix}risk`), `The expected total cost of the errors and the ${noun}${prefix ? ', at the implied costs' : ''}.`, 'costs.time prior loss params sweep deadline control.cost'],
    ['costs.time', 'number', `Cost of ${singleUnit}`, `What ${singleUnit} costs.`, 'costs.time'],
    ['costs.miss', 'cost', capitalize(`${prefix}cost of a miss`), 'With targets: the cost of a miss at which the search found this test.', 'targets.miss'],
    ['costs.false_alarm', 'cost', capitalize(`${prefix}cost of a false alarm`), 'With targets: the cost of a false alarm at which the search found this test.', 'targets.false_alarm'],
    ['thresholds.lower', 'number', 'Lower threshold, P(H1)', 'The test stops once the chance of H1 has fallen to this.', 'costs.miss loss'],
    ['thresholds.upper', 'number', 'Upper threshold, P(H1)', 'The test stops once the chance of H1 has risen to this.', 'costs.false_alarm loss'],
    ['thresholds.lowerOdds', 'number', 'Lower threshold, odds', 'The lower threshold as odds of H1 (α* for counts).', 'costs.miss'],
    ['thresholds.upperOdds', 'number', 'Upper threshold, odds', 'The upper threshold as odds of H1 (β* for counts).', 'costs.false_alarm'],
    ['lines.slope', 'number', 'Slope of the lines', 'How fast both stopping lines move, in the units of the data.', 'rates mtbf drift proportions ratio'],
    ['lines.h0', 'number', `Start of the ${terms.formatVerdict('h0')} line`, 'Where that line stands before any data.', 'noise data'],
    ['lines.h1', 'number', `Start of the ${terms.formatVerdict('h1')} line`, 'Where that line stands before any data.', 'noise data'],
    ...HYPOTHESES.flatMap((hypothesis) => listHypothesisEntries(hypothesis, terms)),
    ['worst.meanTime', 'time', `Greatest mean ${noun}`, `How long the test runs on average at the true ${terms.parameter} that is worst for it.`, 'fastest_at deadline what_if'],
    ['worst.truth', 'theta', `Worst true ${terms.parameter}`, `Where the mean ${noun} is greatest.`, 'fastest_at'],
    ['decision', 'number', 'Decision', 'What to report without observing: 0 is H0 and 1 is H1.', 'prior loss'],
    ['decisions.lower', 'number', 'Decision at the lower threshold', 'The d to report on stopping there.', 'loss loss.decisions'],
    ['decisions.upper', 'number', 'Decision at the upper threshold', 'The d to report on stopping there.', 'loss loss.decisions'],
    ['control.M', 'number', 'Price of information M', 'The least running cost for each unit of squared signal-to-noise ratio.', 'control.cost control.range control.levels noise params'],
    ['control.u', 'number', ...intensity, 'control.cost control.range control.levels params'],
    ['control.meanCost', 'cost', 'Mean cost of observing', 'What control and time cost together until the test stops, on average at the prior.', 'control.cost costs.time'],
    ['control.constant.u', 'number', 'Best constant intensity', 'The intensity to use if it cannot be changed during the test.', 'control.cost control.range control.levels'],
    ['control.constant.risk', 'cost', capitalize(`${prefix}risk at that intensity`), 'The risk of the best test that keeps the intensity constant.', 'control.cost control.range control.levels'],
    ['control.nearOptimal.u', 'number', 'Near-optimal intensity', 'A usable intensity, where no test is exactly optimal.', 'control.cost control.range'],
    ['control.nearOptimal.excessRisk', 'cost', 'Its excess risk', 'What the near-optimal intensity adds to the least risk.', 'control.cost control.range'],
    ['minimax.gamma', 'cost', 'γ*', 'The risk given the higher rate less that given the lower, at the threshold that events cross. Above 0, the minimax rule needs a coin.', 'prior'],
    ['minimax.testProbability', 'probability', 'Chance of observing', 'The chance that the coin says to run the test.', 'prior targets'],
    ['minimax.h1Probability', 'probability', `Chance of ${terms.formatVerdict('h1')} otherwise`, 'The chance of that verdict where the test is not run.', 'prior targets'],
    ['openEnded.risk', 'cost', 'Risk if open-ended', 'The least risk of a test that is free to stop at any point, with no deadline.', 'deadline look_every looks'],
    ['openEnded.extraRisk', 'cost', 'Cost of the schedule', 'What the deadline and the looks add to the risk.', 'deadline look_every looks'],
    ['fixed.time', 'time', `Fixed-${sizeNoun} test`, `The ${noun} that a test of fixed ${sizeNoun} needs for errors as small.`, 'targets'],
    ['fixed.u', 'number', 'Intensity of that fixed test', 'The intensity at which a test of fixed length reaches those errors at the least cost.', 'control.cost'],
    ['fixed.risk', 'cost', 'Risk of the best fixed test', `The least risk of any test of fixed ${sizeNoun}.`, 'costs'],
  ];
}
