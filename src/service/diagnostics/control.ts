import { type Control, getModelOptions, type Problem, type RealInterval, type Solution } from '../../core/index';
import { formatNumber, formatPercent } from '../../numerics/format';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import {
  type ControlledSolution,
  describeConstantIntensity,
  formatIntensity,
  hasControl,
} from '../../present/control/index';
import type { Diagnostic, Fix } from '../../spec/diagnostic';
import {
  type DiagnosticContext,
  type SolutionCheck,
  findNearestPassingValue,
  findNearestTimeCost,
  buildSetValueFixes,
  trySolve,
} from './helpers';

interface ControlContext extends DiagnosticContext {
  solution: ControlledSolution;
  /** The spec's cost of control and allowed intensities. */
  allowed: Control;
}

function createControlCheck(check: (context: ControlContext) => Diagnostic | null): SolutionCheck {
  return (context) => {
    const { solution } = context;
    const allowed = getModelOptions(solution.problem).control;
    return allowed && hasControl(solution) ? check({ ...context, solution, allowed }) : null;
  };
}

export const checkUnboundedCost = createControlCheck((context) => {
  const { document, solution, allowed } = context;
  const { regime, control, problem } = solution;
  if (regime !== 'unbounded') return null;
  const u = control.negativeCostAt ?? control.minimizer;
  const { suggestion, fixes } = suggestPositiveCost(context, u);
  return {
    code: 'unbounded-cost',
    severity: 'warning',
    ...document.getSpan('control.cost', 'control'),
    message: `Observing earns money: at u = ${formatNumber(u, 7)} the cost of control and time together is ${formatNumber(allowed.cost.evaluate(u) + problem.costs.time)} a unit of time, so the risk has no lower bound. ${suggestion}`,
    fixes,
  };
});

export const checkFreeInformation = createControlCheck((context) => {
  const { document, solution } = context;
  const { regime, control } = solution;
  if (regime !== 'free') return null;
  const cause = control.attained
    ? `control and time together cost nothing at u = ${formatNumber(control.minimizer, 7)}`
    : `its price falls to nothing as u ${describeLimit(control.minimizer)}`;
  const { suggestion, fixes } = control.attained
    ? suggestPositiveCost(context, control.minimizer)
    : { suggestion: 'Bound the range of u.', fixes: buildNearOptimalRangeFixes(context) };
  return {
    code: 'free-information',
    severity: 'warning',
    ...document.getSpan('control.cost', 'control.range', 'control'),
    message: `Information is free: ${cause}, so M = 0, the risk is ${formatNumber(control.perfectInformationRisk ?? 0)} and the test never has to end. ${suggestion}`,
    fixes,
  };
});

export const checkNoOptimalControl = createControlCheck((context) => {
  const { document, solution } = context;
  const { design, control } = solution;
  if (!design || control.attained || !control.nearOptimal) return null;
  const { u, excessRisk } = control.nearOptimal;
  return {
    code: 'no-optimal-control',
    severity: 'warning',
    ...document.getSpan('control.range', 'control'),
    message:
      `No intensity is best: the price of information falls towards M = ${formatNumber(control.M)} as u ${describeLimit(control.minimizer)}, but never gets there. ` +
      `u = ${formatIntensity(solution, u)} comes within ${formatPercent(excessRisk / design.risk || 0, 2)} of the least risk. End the range at a value that it includes.`,
    fixes: buildNearOptimalRangeFixes(context),
  };
});

export const checkUnprovedMinimum = createControlCheck(({ document, solution }) => {
  const { isProved, bracket, M } = solution.control;
  if (isProved) return null;
  return {
    code: 'minimum-not-proved',
    severity: 'warning',
    ...document.getSpan('control.cost', 'control'),
    message: `The search for the best intensity reached its work limit. It proved only that M lies between ${formatNumber(bracket.lower, 10)} and ${formatNumber(bracket.upper, 10)}; the result uses ${formatNumber(M, 10)}. A narrower range of u shortens the search.`,
    fixes: [],
  };
});

export const checkVaryingIntensity = createControlCheck((context) => {
  const { document, solution } = context;
  const message = describeConstantIntensity(solution);
  if (!message) return null;
  const constant = solution.control.scheduled?.constant;
  const fixes = constant ? [buildConstantIntensityFix(context, constant.u)] : [];
  return { code: 'varying-intensity', severity: 'information', ...document.getSpan('control'), message, fixes };
});

export const checkConstantFallback = createControlCheck(({ document, solution }) => {
  if (!solution.control.scheduled?.isConstantFallback) return null;
  return {
    code: 'constant-intensity',
    severity: 'warning',
    ...document.getSpan('control'),
    message:
      'This is the best plan with a constant intensity. One that varies it may cost less, but the search for it reached its work limit. Fewer looks, or a list of levels, shorten the search.',
    fixes: [],
  };
});

export const checkUnboundedIntensity = createControlCheck(({ document, solution }) => {
  const searchLimit = solution.control.scheduled?.searchLimit;
  if (!searchLimit) return null;
  return {
    code: 'no-optimal-control',
    severity: 'warning',
    ...document.getSpan('control.range', 'control'),
    message: `No plan is best: a stronger signal always does a little better. This one goes up to u = ${formatIntensity(solution, searchLimit)}. End the range at the strongest intensity that you can really use.`,
    fixes: [],
  };
});

/** Returns a fix that restricts the intensity to `u`, through `control.range`, `control.levels` or both. */
function buildConstantIntensityFix({ document, solution }: ControlContext, u: number): Fix {
  const rounded = roundToSignificantDigits(u, 7);
  const value = solution.control.isAdmissible(rounded) ? rounded : u;
  const hasRange = document.hasKey('control.range');
  const edits = [
    ...(hasRange ? [document.setValue('control.range', `u == ${value}`)] : []),
    ...(!hasRange || document.hasKey('control.levels') ? [document.setValue('control.levels', `[${value}]`)] : []),
  ];
  return { title: `Keep the intensity constant, at u = ${formatIntensity(solution, u)}`, edits };
}

function describeLimit(limit: number): string {
  return Number.isFinite(limit)
    ? `approaches ${formatNumber(limit, 7)}`
    : `${limit > 0 ? 'grows' : 'falls'} without bound`;
}

function hasDesign(solution: Solution | null): boolean {
  return Boolean(solution?.design);
}

/** Solves the problem with the intensity restricted to `ranges` and the allowed levels. */
function trySolveWithRanges({ solution, allowed }: ControlContext, ranges: RealInterval[]): Solution | null {
  return trySolve({ ...solution.problem, control: { ...allowed, ranges } } as Problem);
}

/** Suggests a higher cost of time and a bound on |u| below |`offendingU`|, each only if it makes M positive. */
function suggestPositiveCost(context: ControlContext, offendingU: number): { suggestion: string; fixes: Fix[] } {
  const { document, solution, allowed } = context;
  const timeCost = findNearestTimeCost(solution.problem, 1, hasDesign);
  const clipRanges = (bound: number): RealInterval[] =>
    allowed.ranges.flatMap((range) => clipInterval(range, -bound, bound));
  const hasDesignWithin = (bound: number): boolean => {
    const ranges = clipRanges(bound);
    return ranges.length > 0 && hasDesign(trySolveWithRanges(context, ranges));
  };
  const bound = offendingU === 0 ? null : findNearestPassingValue(Math.abs(offendingU), -1, hasDesignWithin);
  const [conditions, fixes]: [string[], Fix[]] = [[], []];
  if (timeCost !== null) {
    conditions.push(`the cost of time is ${formatNumber(timeCost)} or more`);
    fixes.push(...buildSetValueFixes(document, 'costs.time', timeCost));
  }
  if (bound !== null) {
    conditions.push(`|u| is kept to ${formatNumber(bound)} or less`);
    fixes.push(...buildRangeFixes(document, clipRanges(bound)));
  }
  if (conditions.length === 0) return { suggestion: 'Raise the cost of control, or leave that u out.', fixes };
  return { suggestion: `That ends once ${conditions.join(', or ')}.`, fixes };
}

/** Returns a fix that truncates the range at the near-optimal u, if the problem then has an optimal control. */
function buildNearOptimalRangeFixes(context: ControlContext): Fix[] {
  const { nearOptimal, minimizer } = context.solution.control;
  const u = nearOptimal?.u;
  const range = context.allowed.ranges.find(({ lower, upper }) => u !== undefined && lower <= u && u <= upper);
  if (u === undefined || !range) return [];
  const [sideLower, sideUpper] = u > 0 ? [0, Infinity] : [-Infinity, 0];
  const ranges = minimizer > u ? clipInterval(range, sideLower, u) : clipInterval(range, u, sideUpper);
  const solution = trySolveWithRanges(context, ranges);
  return solution?.design && solution.control?.attained ? buildRangeFixes(context.document, ranges) : [];
}

/** Intersects `range` with [`lower`, `upper`]. A new endpoint at 0 is open. Returns [] if no interval remains. */
function clipInterval(range: RealInterval, lower: number, upper: number): RealInterval[] {
  const intersection = {
    ...range,
    ...(lower > range.lower && { lower, includesLower: lower !== 0 }),
    ...(upper < range.upper && { upper, includesUpper: upper !== 0 }),
  };
  return intersection.lower < intersection.upper ? [intersection] : [];
}

function buildRangeFixes(document: DiagnosticContext['document'], ranges: RealInterval[]): Fix[] {
  const inequalities = ranges.map(({ lower, upper, includesLower, includesUpper }) => {
    if (upper === Infinity) return `u ${includesLower ? '>=' : '>'} ${lower}`;
    return `${lower === -Infinity ? '' : `${lower} ${includesLower ? '<=' : '<'} `}u ${includesUpper ? '<=' : '<'} ${upper}`;
  });
  const value = inequalities.length === 1 ? inequalities[0] : `[${inequalities.join(', ')}]`;
  return buildSetValueFixes(document, 'control.range', value, `Keep to ${inequalities.join(' or ')}`);
}
