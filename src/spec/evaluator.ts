// A spec is compiled once into evaluators. A single solve, a slider and each sweep point then run the same evaluators,
// including their validation, with different param values.
import type { PerHypothesis } from '../core/index';
import { evaluateFormula } from '../formula/evaluate';
import { formatNumber } from '../numerics/format';
import type { DiagnosticCollector } from './diagnostic-collector';
import type { NumberDomain } from './domains';
import { truncateText } from './format';
import type { ParsedFormula } from './formulas';

/** Supplies param values to an evaluator and receives its errors. */
export interface ParamContext extends Pick<DiagnosticCollector, 'report'> {
  /** Returns NaN for a param whose error has been reported. */
  getParam: (name: string) => number;
}

/** Computes part of a spec from param values. After reporting an error it yields NaN, which later checks ignore. */
export type Evaluator<T = number> = (context: ParamContext) => T;

/** An `Evaluator` that also needs the hypotheses, as values of the model's parameter. */
export type HypothesesEvaluator<T> = (context: ParamContext, hypotheses: PerHypothesis) => T;

export function createParamContext(values: ReadonlyMap<string, number>, report: ParamContext['report']): ParamContext {
  return { getParam: (name) => values.get(name) ?? NaN, report };
}

/** Returns an evaluator of `parsed` that validates against `domain`. `label` names the value in messages. */
export function compileNumber(parsed: ParsedFormula, label: string, domain: NumberDomain): Evaluator {
  const { scalar, formula, span, paramRefs } = parsed;
  return (context) => {
    const value = formula.kind === 'number' ? formula.value : evaluateFormula(formula, context.getParam);
    const rounded = domain.isInteger ? snapToInteger(value) : value;
    if (Number.isFinite(rounded) && domain.contains(rounded)) return rounded;
    if (paramRefs.some(({ name }) => Number.isNaN(context.getParam(name)))) return NaN;
    if (Number.isFinite(value)) {
      const message = `${truncateText(label)} must be ${domain.description}, but is ${formatNumber(value, 6)}.`;
      context.report('out-of-range', span, message, ...(domain.suggestFixes?.(value, scalar) ?? []));
    } else {
      const reason = Number.isNaN(value) ? 'has no value' : 'is infinite';
      const message = `${truncateText(label)} must be a finite number, but ${truncateText(scalar.text)} ${reason}.`;
      context.report('not-a-number', span, message);
    }
    return NaN;
  };
}

/** Returns the nearest integer if it is within a relative error of 1e-12, else NaN. */
function snapToInteger(value: number): number {
  const integer = Math.round(value);
  return Math.abs(value - integer) <= 1e-12 * Math.abs(integer) ? integer : NaN;
}
