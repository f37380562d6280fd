import { GradedMesh, interpolateUniform, type UniformGrid } from './graded-mesh';
import { getSideSign, type MovingLimits, type SideIndex } from './moving-limits';
import { SQRT_TWO_PI, VolterraSums } from './volterra-sums';

/** The mesh ends this long before the deadline, relative to min(deadline, width²). */
const DEADLINE_MARGIN = { fine: 1e-10, coarse: 1e-6 };
/** The mesh ends by this many times width². Under any drift, only 3e-9 of the paths last longer. */
const MAX_TIME_FACTOR = 4;

/** A point on a limit. */
interface LimitPoint {
  time: number;
  remaining: number;
  /** Measured outward from the start. */
  distance: number;
}

interface MovingLimitPoint extends LimitPoint {
  /** Outward: negative where the limit narrows. */
  speed: number;
}

export interface ExitPoint extends LimitPoint {
  /** The exit density per unit of ξ, divided by its Gaussian factor. */
  factor: number;
}

/** Returns the exit density per unit of ξ. `drift` is positive toward the exit's side. */
export function computeExitDensity({ time, distance, factor }: ExitPoint, drift: number): number {
  return factor * Math.exp(-((distance - drift * time) ** 2) / (2 * time));
}

/**
 * The first-passage density through moving limits. It is solved once with zero drift: under another drift it differs by
 * the likelihood ratio at the limit. `corrections` holds the density over its Gaussian factor, minus the tangent
 * approximation (a single straight limit), which preserves relative accuracy where the density is tiny.
 */
export class FirstPassage {
  readonly mesh: GradedMesh;
  readonly grid: UniformGrid;
  readonly maxXi: number;
  private readonly corrections: number[][] = [[], []];

  constructor(
    readonly limits: MovingLimits,
    private readonly start: number,
    isCoarse: boolean,
  ) {
    const { sides, width, spacing, endTime: deadline } = limits;
    const mesh = (this.mesh = new GradedMesh(limits.scale, deadline));
    const minDistance = Math.min(...sides.map((side) => this.getInitialDistance(side)));
    const maxTime = MAX_TIME_FACTOR * width ** 2;
    const margin = DEADLINE_MARGIN[isCoarse ? 'coarse' : 'fine'] * Math.min(deadline, width ** 2);
    this.maxXi = deadline > maxTime + margin ? mesh.toXi(maxTime) : mesh.toXi(deadline - margin, margin);
    const stepCount = Math.ceil((this.maxXi - mesh.toXi(Math.min(minDistance ** 2 / 70, deadline / 1000))) / spacing);
    this.grid = { first: this.maxXi - stepCount * spacing, spacing };

    const sums = new VolterraSums(sides, stepCount + 1);
    for (let step = 0; step <= stepCount; step++) {
      const xi = this.grid.first + step * spacing;
      const remaining = mesh.toRemainingTime(xi);
      sums.beginStep(mesh.toTime(xi), remaining);
      for (const side of sides) {
        const point = this.getLimitPoint(side, xi);
        const { time, distance, speed } = point;
        const [level, exponent] = [distance + getSideSign(side) * start, distance ** 2 / (2 * time)];
        const { density, flux } = sums.sumKernel(side, level, exponent);
        const correction = speed * density - flux;
        this.corrections[side].push(correction * mesh.getJacobian(xi));
        const weight = (computeTangentFactor(point) + correction) * mesh.getJacobian(xi) * spacing;
        sums.addExit(side, level, weight, exponent);
      }
    }
  }

  getInitialDistance(side: SideIndex): number {
    return this.getDistance(side, this.limits.endTime);
  }

  getDistance(side: SideIndex, remaining: number): number {
    return this.limits.getLevel(side, remaining) - getSideSign(side) * this.start;
  }

  getExit(side: SideIndex, xi: number): ExitPoint {
    const point = this.getLimitPoint(side, xi);
    const correction = xi < this.grid.first ? 0 : interpolateUniform(this.grid, this.corrections[side], xi);
    const factor = Math.max(computeTangentFactor(point) * this.mesh.getJacobian(xi) + correction, 0);
    return { time: point.time, remaining: point.remaining, distance: point.distance, factor };
  }

  private getLimitPoint(side: SideIndex, xi: number): MovingLimitPoint {
    const remaining = this.mesh.toRemainingTime(xi);
    const speed = -this.limits.getSpeed(side, remaining);
    return { time: this.mesh.toTime(xi), remaining, distance: this.getDistance(side, remaining), speed };
  }
}

function computeTangentFactor({ time, distance, speed }: MovingLimitPoint): number {
  return (distance / time - speed) / (SQRT_TWO_PI * Math.sqrt(time));
}
