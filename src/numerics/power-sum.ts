import { findRootBrent } from './roots';

/** One term, factor · t^power, of a sum whose powers are real, distinct and in decreasing order. */
export interface PowerTerm {
  factor: number;
  power: number;
}

/** Bounds |ln t| in the root search. */
const MAX_LOG_T = 340;

/**
 * Returns every local extremum of the sum between `lower` ≥ 0 and `upper`, in increasing order, to rounding error. By
 * Rolle's theorem, the roots of a sum of n terms are separated by those of a sum of n − 1 terms.
 */
export function findTurningPoints(terms: readonly PowerTerm[], lower: number, upper: number): number[] {
  const [from, to] = [Math.max(Math.log(lower), -MAX_LOG_T), Math.min(Math.log(upper), MAX_LOG_T)];
  return from < to ? findLogRoots(differentiateQuotient(terms, 0), from, to).map(Math.exp) : [];
}

/** Returns the derivative of sum / t^`power` with respect to ln t. */
function differentiateQuotient(terms: readonly PowerTerm[], power: number): PowerTerm[] {
  return terms
    .map((term) => ({ factor: term.factor * (term.power - power), power: term.power - power }))
    .filter(({ factor }) => factor !== 0);
}

function findLogRoots(terms: readonly PowerTerm[], from: number, to: number): number[] {
  const changes = terms.filter(({ factor }, index) => index > 0 && factor > 0 !== terms[index - 1].factor > 0).length;
  if (changes === 0) return [];
  const [first, last] = [terms[0], terms[terms.length - 1]];
  if (terms.length === 2) {
    const root = Math.log(-last.factor / first.factor) / (first.power - last.power);
    return root > from && root < to ? [root] : [];
  }
  // ln(positive terms / negative terms) is nearly linear in ln t, so Brent's method converges quickly on it.
  const getLogRatio = (logT: number): number => {
    const leadingPower = logT > 0 ? first.power : last.power;
    let [positiveSum, negativeSum] = [1e-300, 1e-300];
    for (const { factor, power } of terms) {
      const term = factor * Math.exp((power - leadingPower) * logT);
      if (term > 0) positiveSum += term;
      else negativeSum -= term;
    }
    return Math.log(positiveSum / negativeSum);
  };
  // By Descartes' rule of signs, one sign change allows at most one root.
  const knots = [from, ...(changes > 1 ? findLogRoots(differentiateQuotient(terms, last.power), from, to) : []), to];
  const values = knots.map(getLogRatio);
  return knots.flatMap((knot, index) =>
    index > 0 && values[index - 1] * values[index] <= 0
      ? [findRootBrent(getLogRatio, knots[index - 1], knot, 1e-16, values[index - 1], values[index])]
      : [],
  );
}
