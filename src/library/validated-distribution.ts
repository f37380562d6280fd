import type { Hypothesis, StoppingTimeDistribution } from '../core/index';

/** Wraps `distribution` with argument validation, which the core omits for its internal callers. */
export function createValidatedDistribution(distribution: StoppingTimeDistribution): StoppingTimeDistribution {
  return {
    approximate: distribution.approximate,
    cdf: (time, side) => (validateArgument('time', time, side) < 0 ? 0 : distribution.cdf(time, side)),
    density: (time, side) =>
      validateArgument('time', time, side) < 0 || time === Infinity ? 0 : distribution.density(time, side),
    atoms: (until) => distribution.atoms(validateArgument('time', until)),
    laplace: (rate, side) => distribution.laplace(validateArgument('rate', rate, side, 0, Number.MAX_VALUE), side),
    quantile(level, side) {
      if (validateArgument('level', level, side, 0, 1) <= distribution.cdf(0, side)) return 0;
      return side && level > distribution.cdf(Infinity, side) ? Infinity : distribution.quantile(level, side);
    },
  };
}

function validateArgument(name: string, value: number, side?: Hypothesis, min = -Infinity, max = Infinity): number {
  if (side !== undefined && side !== 'h0' && side !== 'h1') throw new RangeError("The side must be 'h0' or 'h1'.");
  if (typeof value === 'number' && value >= min && value <= max) return value;
  const range = max === 1 ? ' from 0 to 1' : min === 0 ? ', finite and at least 0' : '';
  throw new RangeError(`The ${name} must be a number${range}, but is ${String(value)}.`);
}
