const MAX_SPLITS = 300;
const RELATIVE_TOLERANCE = 1e-9;

/** The seven-point Lobatto rule on [−1, 1]. It includes the endpoints, so it detects a kink next to one. */
const NODES = [-1, -0.830223896278567, -0.46884879347071423, 0, 0.46884879347071423, 0.830223896278567, 1];
const OUTER_WEIGHTS = [1 / 21, 0.27682604736156596, 0.4317453812098626];
const WEIGHTS = [...OUTER_WEIGHTS, 256 / 525, ...OUTER_WEIGHTS.toReversed()];

interface Panel {
  from: number;
  width: number;
  left: number;
  right: number;
  /** The difference between `left + right` and the rule applied to the undivided panel. */
  error: number;
}

/**
 * Integrates a continuous `f`, which may have kinks, over `panelCount` panels of equal `width` starting at `from`.
 * Bisects the panel with the largest error until no error exceeds the larger of `tolerance` and 1e-9 of the integral,
 * or until `MAX_SPLITS` is reached.
 */
export function integrateAdaptively(
  f: (x: number) => number,
  from: number,
  width: number,
  panelCount: number,
  tolerance: number,
): number {
  const panels = Array.from({ length: panelCount }, (_, index) => {
    const start = from + index * width;
    return createPanel(f, start, width, integrateLobatto(f, start, width));
  });
  const maxError = Math.max(tolerance, RELATIVE_TOLERANCE * Math.abs(sumPanels(panels)));
  for (let splits = 0; splits < MAX_SPLITS && panelCount > 0; splits++) {
    const worst = panels.reduce((largest, panel) => (panel.error > largest.error ? panel : largest));
    if (!(worst.error > maxError)) break;
    const half = worst.width / 2;
    panels[panels.indexOf(worst)] = createPanel(f, worst.from, half, worst.left);
    panels.push(createPanel(f, worst.from + half, half, worst.right));
  }
  return sumPanels(panels);
}

function sumPanels(panels: readonly Panel[]): number {
  return panels.reduce((sum, { left, right }) => sum + left + right, 0);
}

function createPanel(f: (x: number) => number, from: number, width: number, estimate: number): Panel {
  const left = integrateLobatto(f, from, width / 2);
  const right = integrateLobatto(f, from + width / 2, width / 2);
  return { from, width, left, right, error: Math.abs(left + right - estimate) };
}

function integrateLobatto(f: (x: number) => number, from: number, width: number): number {
  const half = width / 2;
  let sum = 0;
  for (let index = 0; index < NODES.length; index++) sum += WEIGHTS[index] * f(from + half * (1 + NODES[index]));
  return sum * half;
}
