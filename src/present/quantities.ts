import { HYPOTHESES, getModelOptions, getSideHypotheses, isBinaryLoss } from '../core/index';
import type { Results, Solution } from '../core/index';
import { formatProbability, formatNumber, formatPercent } from '../numerics/format';
import { createIntensityFormatters, hasControl } from './control/index';
import { getPlanMeanTime } from './design-rule';
import { type ResultField, listResultFields } from './fields';
import { formatAllDigits, formatRandomizationProbability, formatThreshold } from './rounding';
import { roundLines } from './rule/rounded-lines';
import type { SolvedSpec } from './solved-spec';
import type { ResultQuantity, Summary } from './summary';
import { type Terminology, createTerminology } from './terminology';
import { HYPOTHESIS_NAMES } from './text-format';

const PERFORMANCE_PATHS = ['h0.errorProbability', 'h1.errorProbability', 'h0.meanTime', 'h1.meanTime'];

/** Returns the informative fields that have a finite value, split into key quantities and details. */
export function buildQuantities(solved: SolvedSpec): Pick<Summary, 'keyQuantities' | 'quantities'> {
  const { spec, solution, results, run } = solved;
  const terms = createTerminology(spec);
  const ruleFormatters = createRuleFormatters(solution);
  const fields = listResultFields(terms).filter((field) => isInformative(field, solution));
  const achieved = run?.result.batches;
  const readQuantity = (field: ResultField, source = results): ResultQuantity[] => {
    const value = field.read(source);
    if (value === null || !Number.isFinite(value)) return [];
    const { path, label, unit, explanation, drivenBy } = field;
    const text = ruleFormatters[path]?.(value) ?? formatFieldValue(field, value, terms);
    return [{ path, label, value, text, unit, explanation, drivenBy }];
  };
  const readPaths = (paths: string[], source = results): ResultQuantity[] =>
    paths.flatMap((path) => fields.flatMap((field) => (field.path === path ? readQuantity(field, source) : [])));
  const asRun = achieved
    ? readPaths(PERFORMANCE_PATHS, { ...results, h0: achieved.h0, h1: achieved.h1 } as Results)
    : [];
  const keyPaths = listKeyPaths(solution, Boolean(achieved));
  return {
    keyQuantities: [
      ...asRun.map((quantity) => ({ ...markAsRun(quantity), drivenBy: [...quantity.drivenBy, 'data'] })),
      ...readPaths(keyPaths),
      ...buildClockTimeQuantities(solved, terms),
    ],
    quantities: fields.flatMap((field) => (keyPaths.includes(field.path) ? [] : readQuantity(field))),
  };
}

/** Marks `quantity` as achieved at the actual looks. */
function markAsRun(quantity: ResultQuantity): ResultQuantity {
  return { ...quantity, path: `run.batches.${quantity.path}`, label: `${quantity.label}, as run` };
}

/** Returns the paths of the design's key quantities. Values achieved at the actual looks replace its performance. */
function listKeyPaths({ problem, design }: Solution, hasAchievedValues: boolean): string[] {
  // Risk is relevant only if the spec gives costs, and the optimal intensity only if the design observes.
  const worstPaths = problem.fastestAt === 'worst' ? ['worst.meanTime'] : [];
  const performancePaths = [...PERFORMANCE_PATHS, ...worstPaths, ...(problem.targets ? [] : ['risk'])];
  return [...(hasAchievedValues ? [] : performancePaths), ...(design?.plan ? ['control.u'] : [])];
}

/** Returns the expected durations in the spec's time unit, for a test whose sample size is in events. */
function buildClockTimeQuantities({ solution: { design }, run }: SolvedSpec, terms: Terminology): ResultQuantity[] {
  if (!design?.plan) return [];
  const { hypotheses } = design.plan.model;
  const achieved = run?.result.batches;
  return HYPOTHESES.flatMap((side) => {
    const value = terms.toClockTime((achieved ?? design.performance)[side].meanTime, hypotheses[side]);
    if (value === null) return [];
    const quantity = {
      path: `${side}.clockTime`,
      label: `Mean time under ${HYPOTHESIS_NAMES[side]}`,
      value,
      text: formatNumber(value),
      unit: terms.clockUnit,
      explanation: 'How long those events take to come, at the expected baseline rate and the planned share.',
      drivenBy: ['baseline_rate', 'time_unit', 'share'],
    };
    return achieved ? markAsRun(quantity) : quantity;
  });
}

function formatFieldValue({ kind, path }: ResultField, value: number, terms: Terminology): string {
  if (kind === 'probability' || (kind === 'theta' && terms.model.isPercentage)) return formatPercent(value, 4);
  return path === 'prior' ? formatProbability(value) : formatNumber(value);
}

/** Returns formatters, by path, for fields that the rule's sentences also print, so that both round alike. */
function createRuleFormatters(solution: Solution): Record<string, ((value: number) => string) | undefined> {
  const { design } = solution;
  const formatters: Record<string, (value: number) => string> = {
    'thresholds.lower': (value) => formatThreshold(value, 'lower'),
    'thresholds.upper': (value) => formatThreshold(value, 'upper'),
    'minimax.testProbability': formatRandomizationProbability,
    'minimax.h1Probability': formatRandomizationProbability,
    ...createIntensityFormatters(solution),
  };
  if (design?.plan?.boundary.kind === 'lines') {
    const lines = roundLines(design.plan, design.plan.boundary, getPlanMeanTime(design));
    const { lower, upper } = getSideHypotheses(design.plan);
    formatters['lines.slope'] = () => formatAllDigits(lines.slope);
    formatters[`lines.${lower}`] = () => formatAllDigits(lines.lower);
    formatters[`lines.${upper}`] = () => formatAllDigits(lines.upper);
  }
  return formatters;
}

export function isInformative({ path }: ResultField, solution: Solution): boolean {
  const { problem, design } = solution;
  // No costs and prior make a non-Bayes plan optimal, so the search's final values would mislead.
  if (problem.targets && design?.isBayes === false && /^prior|^costs|risk$/i.test(path)) return false;
  if (path.startsWith('worst.')) return Boolean(design?.plan) && problem.stopEarly === 'both';
  if (path.startsWith('costs.')) return problem.targets !== null && path !== 'costs.time';
  if (path.startsWith('control.constant.')) return Boolean(design?.plan?.controlPolicy);
  if (path.startsWith('control.')) return hasControl(solution);
  if (path.startsWith('decisions.')) return !isBinaryLoss(getModelOptions(problem).loss);
  if (/^minimax\..*Probability/.test(path)) return Boolean(design?.randomization);
  return !/medianTime|p95Time/.test(path) || Boolean(design?.plan);
}
