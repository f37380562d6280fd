/** Entry j is exp(−j/64), computed on first use. */
const table = new Float64Array(48 * 64 + 1);

/**
 * `Math.exp` to a relative error of 1e-15, faster on (−48, 0]: the nearest table entry times a Taylor polynomial. It is
 * faster only when inlined, and V8's inlining budget is per caller, so benchmark each new call site.
 */
export function fastExp(x: number): number {
  if (!(x <= 0 && x > -48)) return Math.exp(x);
  const index = (0.5 - 64 * x) | 0;
  const offset = x + index / 64;
  const series = 1 + offset * (1 + offset * (1 / 2 + offset * (1 / 6 + offset * (1 / 24 + offset * (1 / 120)))));
  return series * (table[index] ||= Math.exp(x - offset));
}
