import { evaluateLagrangian, type Multipliers, type PlanScore } from './target-search';

const MAX_EVALUATIONS = 400;
/** The trust region grows by this factor per evaluation, up to a factor of e^`MAX_RADIUS` either way. */
const RADIUS_GROWTH = 1.6;
const MAX_RADIUS = 1.4;

/** The score of the plan that minimizes the Lagrangian at `multipliers`. */
export interface DualPoint extends PlanScore {
  multipliers: Multipliers;
}

/** The points evaluated so far, and the one with the greatest dual value, `bound`. */
export interface DualState<T> {
  points: T[];
  best: T;
  bound: number;
}

/**
 * Maximizes the Lagrangian dual by the center-of-gravity cutting-plane method, which needs no smoothness. Each point
 * excludes the multipliers at which its Lagrangian is below the bound; the next is the centroid of what remains of a
 * box around the best. Stops once the bound cannot rise by more than the relative `tolerance`, or on `shouldStop`.
 */
export function maximizeDual<T extends DualPoint>(
  evaluateDual: (multipliers: Multipliers) => T,
  { points: initialPoints, radius, tolerance }: { points: T[]; radius: number; tolerance: number },
  shouldStop: (dual: DualState<T>) => boolean,
): DualState<T> {
  const getBound = (point: T): number => evaluateLagrangian(point, point.multipliers);
  const first = initialPoints.reduce((best, point) => (getBound(point) > getBound(best) ? point : best));
  const dual = { points: [...initialPoints], best: first, bound: getBound(first) };
  for (; dual.points.length < MAX_EVALUATIONS; radius = Math.min(radius * RADIUS_GROWTH, MAX_RADIUS)) {
    const { points, best, bound } = dual;
    const box = createBox(best.multipliers, radius);
    const polygon = points.reduce((remaining, point) => clipPolygon(remaining, point, bound), box);
    const maxima = points.map((point) => Math.max(...polygon.map((vertex) => evaluateLagrangian(point, vertex))));
    const upperBound = Math.min(...maxima);
    const centroid = computeCentroid(polygon);
    if (!(upperBound - bound > tolerance * Math.abs(bound) && centroid.miss > 0) || shouldStop(dual)) return dual;
    const point = evaluateDual(centroid);
    points.push(point);
    if (getBound(point) > bound) [dual.best, dual.bound] = [point, getBound(point)];
  }
  return dual;
}

function createBox({ falseAlarm, miss }: Multipliers, radius: number): Multipliers[] {
  const [down, up] = [Math.exp(-radius), Math.exp(radius)];
  const toVertex = (x: number, y: number): Multipliers => ({ falseAlarm: falseAlarm * x, miss: miss * y });
  return [toVertex(down, down), toVertex(up, down), toVertex(up, up), toVertex(down, up)];
}

/** Returns the part of a convex polygon in which the Lagrangian of `score` is at least `bound`. */
function clipPolygon(polygon: Multipliers[], score: PlanScore, bound: number): Multipliers[] {
  const clipped: Multipliers[] = [];
  polygon.forEach((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [atFrom, atTo] = [evaluateLagrangian(score, from) - bound, evaluateLagrangian(score, to) - bound];
    if (atFrom >= 0) clipped.push(from);
    if (atFrom >= 0 === atTo >= 0) return;
    const fraction = atFrom / (atFrom - atTo);
    const interpolate = (key: keyof Multipliers): number => from[key] + fraction * (to[key] - from[key]);
    clipped.push({ falseAlarm: interpolate('falseAlarm'), miss: interpolate('miss') });
  });
  return clipped;
}

/** Returns NaN for a polygon with no area. */
function computeCentroid([origin, ...rest]: Multipliers[]): Multipliers {
  let [area, falseAlarm, miss] = [0, 0, 0];
  for (let index = 1; index < rest.length; index++) {
    const [from, to] = [rest[index - 1], rest[index]];
    const triangleArea =
      (from.falseAlarm / origin.falseAlarm - 1) * (to.miss / origin.miss - 1) -
      (to.falseAlarm / origin.falseAlarm - 1) * (from.miss / origin.miss - 1);
    area += triangleArea;
    falseAlarm += triangleArea * (origin.falseAlarm + from.falseAlarm + to.falseAlarm);
    miss += triangleArea * (origin.miss + from.miss + to.miss);
  }
  return { falseAlarm: falseAlarm / (3 * area), miss: miss / (3 * area) };
}
