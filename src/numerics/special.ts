/** e^x − 1 − x to full relative accuracy, using the Taylor series where the subtraction would cancel. */
export function expm1MinusX(x: number): number {
  if (Math.abs(x) > 0.5) return Math.expm1(x) - x;
  let term = (x * x) / 2;
  let sum = term;
  for (let k = 3; Math.abs(term) > 1e-17 * sum; k++) sum += term *= x / k;
  return sum;
}

/** ln(p / (1 − p)). Near 1/2, where the direct quotient loses precision, it uses the exact difference 2p − 1. */
export function logit(probability: number): number {
  if (probability < 0.25) return Math.log(probability / (1 - probability));
  return Math.log1p((2 * probability - 1) / (1 - probability));
}

/** The inverse of `logit`. Use `logistic(-x)` for the complement, never `1 - logistic(x)`. */
export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function clamp(value: number, lower: number, upper: number): number {
  return Math.min(Math.max(value, lower), upper);
}
