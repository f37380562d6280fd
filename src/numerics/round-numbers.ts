export function roundToSignificantDigits(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/** Returns a number with few digits near the midpoint of a positive interval, or its geometric mean if it is wide. */
export function pickRoundNumber(lower: number, upper: number): number {
  if (upper > 8 * lower && lower > 0) return roundToSignificantDigits(Math.sqrt(lower) * Math.sqrt(upper), 1);
  const middle = lower / 2 + upper / 2;
  const tolerance = 0.3 * (upper - lower);
  for (let digits = Math.max(Math.floor(Math.log10(middle / tolerance)) - 1, 1); digits <= 15; digits++) {
    const rounded = roundToSignificantDigits(middle, digits);
    if (Math.abs(rounded - middle) <= tolerance) return rounded;
  }
  return middle;
}

/** Returns `value` rounded to 12 significant digits if that changes it by rounding error only, else `value`. */
export function snapToDecimal(value: number): number {
  const rounded = roundToSignificantDigits(value, 12);
  return Math.abs(rounded - value) <= 1e-14 * Math.abs(value) ? rounded : value;
}
