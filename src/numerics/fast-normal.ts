import { normalCdf, normalDensity } from './normal';

const CELLS_PER_UNIT = 64;
const MAX_Z = 12;
const TERM_COUNT = 8;
/** The Taylor coefficients at the center of each cell, computed on first use. */
const table = new Float64Array(TERM_COUNT * (2 * MAX_Z * CELLS_PER_UNIT + 1));

/** `normalCdf` to a relative error of 1e-12, several times faster for |z| < 12, from tabulated Taylor polynomials. */
export function fastNormalCdf(z: number): number {
  if (!(z > -MAX_Z && z < MAX_Z)) return normalCdf(z);
  const cell = ((z + MAX_Z) * CELLS_PER_UNIT + 0.5) | 0;
  const center = cell / CELLS_PER_UNIT - MAX_Z;
  const offset = TERM_COUNT * cell;
  if (table[offset] === 0) fillCell(offset, center);
  let sum = table[offset + TERM_COUNT - 1];
  for (let term = TERM_COUNT - 2; term >= 0; term--) sum = sum * (z - center) + table[offset + term];
  return sum;
}

/** The derivatives of the density follow the Hermite recurrence. */
function fillCell(offset: number, center: number): void {
  table[offset] = normalCdf(center);
  let [previous, derivative, factorial] = [0, normalDensity(center), 1];
  for (let term = 1; term < TERM_COUNT; term++) {
    table[offset + term] = derivative / (factorial *= term);
    [previous, derivative] = [derivative, -center * derivative - (term - 1) * previous];
  }
}
