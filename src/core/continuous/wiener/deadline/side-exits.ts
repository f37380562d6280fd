import { normalCdf } from '../../../../numerics/normal';
import { getGaussLegendreRule, integrateGauss } from '../../../../numerics/quadrature';
import { findRootBrent } from '../../../../numerics/roots';
import { computeExitDensity, type ExitPoint, type FirstPassage } from './first-passage';
import { getSideSign, type SideIndex } from './moving-limits';

const ORDER = 6;
/** In multiples of the mesh spacing. */
const MAX_PANEL_WIDTH = 5;
/** Exits more than this many standard deviations from the mean path are omitted. */
const TRUNCATION_SDS = 13;
/** Drifts of the log odds up to this magnitude share one set of panels. Under the hypotheses it is 1/2. */
const MAX_SHARED_DRIFT = 1;

/** Gauss panels over the range of ξ in which a path that drifts toward `side` can exit there. */
class ExitPanels {
  readonly from: number;
  readonly to: number;
  readonly panelWidth: number;
  /** One for each node, with the quadrature weight multiplied into `factor`. */
  readonly exits: ExitPoint[] = [];

  /** The panels are valid for drifts of magnitude `minDrift` to `maxDrift`. */
  constructor(
    readonly passage: FirstPassage,
    readonly side: SideIndex,
    minDrift: number,
    maxDrift: number,
  ) {
    [this.from, this.to] = [this.findXi(maxDrift, TRUNCATION_SDS), this.findXi(minDrift, -TRUNCATION_SDS)];
    const driftWidth = 1 / Math.sqrt(maxDrift * passage.getInitialDistance(side));
    const maxWidth = Math.min(MAX_PANEL_WIDTH * passage.grid.spacing, driftWidth);
    const panelCount = Math.ceil((this.to - this.from) / maxWidth);
    this.panelWidth = (this.to - this.from) / panelCount;
    const { nodes, weights } = getGaussLegendreRule(ORDER);
    for (let panel = 0; panel < panelCount; panel++) {
      for (let index = 0; index < ORDER; index++) {
        const exit = passage.getExit(side, this.from + (panel + (1 + nodes[index]) / 2) * this.panelWidth);
        exit.factor *= (weights[index] * this.panelWidth) / 2;
        this.exits.push(exit);
      }
    }
  }

  /** Returns the ξ at which the limit is `sdCount` standard deviations beyond the mean path under `drift`. */
  private findXi(drift: number, sdCount: number): number {
    const { passage, side } = this;
    const { mesh, maxXi, limits } = passage;
    const distance = passage.getInitialDistance(side);
    const residual = (xi: number): number => {
      const time = mesh.toTime(xi);
      const current = Math.max(passage.getDistance(side, mesh.toRemainingTime(xi)), 0);
      return (current - drift * time) / Math.sqrt(time) - sdCount;
    };
    const earliest = mesh.toXi(Math.min(limits.endTime / 1000, distance ** 2 / 2000, distance / (4 * drift)));
    if (residual(maxXi) >= 0) return maxXi;
    return residual(earliest) > 0 ? findRootBrent(residual, earliest, maxXi, 1e-3 / (1 + drift * distance)) : earliest;
  }
}

/** Returns a function that gives the exits through `side` under any drift. */
export function createSideExitsFactory(passage: FirstPassage, side: SideIndex): (drift: number) => SideExits {
  let shared: ExitPanels | undefined;
  return (drift) => {
    const magnitude = Math.abs(drift);
    const panels =
      magnitude > MAX_SHARED_DRIFT
        ? new ExitPanels(passage, side, magnitude, magnitude)
        : (shared ??= new ExitPanels(passage, side, 0, MAX_SHARED_DRIFT));
    return new SideExits(panels, getSideSign(side) * drift);
  };
}

/** The distribution of exits through one side, under a `drift` that is positive toward that side. */
export class SideExits {
  readonly total: number;
  /** Entry i is the mass of the first i panels. */
  private readonly cumulative = [0];
  /** The mass at each node, followed by the mass of the exits after the mesh ends. */
  private readonly masses: number[] = [];
  private readonly lastExit: ExitPoint;

  constructor(
    private readonly panels: ExitPanels,
    private readonly drift: number,
  ) {
    const { exits, passage, side, to } = panels;
    let total = 0;
    for (let index = 0; index < exits.length; index++) {
      total += this.masses[index] = computeExitDensity(exits[index], drift);
      if (index % ORDER === ORDER - 1) this.cumulative.push(total);
    }
    // Beyond the mesh the density decays geometrically in ξ, at least as fast as the square root of the remaining time.
    this.lastExit = passage.getExit(side, passage.maxXi);
    const endDensity = to === passage.maxXi ? computeExitDensity(this.lastExit, drift) : 0;
    const tailMass =
      endDensity > 0 ? endDensity / Math.max(Math.log(this.getDensity(to - 0.5) / endDensity) * 2, 0.4) : 0;
    this.masses.push(tailMass);
    this.total = total + tailMass;
  }

  /** Returns the density per unit of ξ. */
  getDensity(xi: number): number {
    const { passage, side, from, to } = this.panels;
    return xi < from || xi > to ? 0 : computeExitDensity(passage.getExit(side, xi), this.drift);
  }

  getCumulative(xi: number): number {
    const { from, to, panelWidth } = this.panels;
    if (xi >= to) return this.total;
    if (!(xi > from)) return 0;
    const panel = Math.floor((xi - from) / panelWidth);
    const partial = integrateGauss((point) => this.getDensity(point), from + panel * panelWidth, xi, 1, ORDER);
    return this.cumulative[panel] + partial;
  }

  integrate(f: (exit: ExitPoint) => number): number {
    const { exits } = this.panels;
    return this.masses.reduce((sum, mass, index) => sum + mass * f(exits[index] ?? this.lastExit), 0);
  }

  /** Returns P(no exit) if this is the only limit: P(ending inside it) − P(crossing it, then ending inside it). */
  computeSurvival(): number {
    const { passage, side } = this.panels;
    const finalDistance = passage.getDistance(side, 0);
    const getInsideProbability = (distance: number, remaining: number): number =>
      normalCdf((finalDistance - distance - this.drift * remaining) / Math.sqrt(remaining));
    const afterExit = this.integrate(({ distance, remaining }) => getInsideProbability(distance, remaining));
    return Math.max(getInsideProbability(0, passage.limits.endTime) - afterExit, 0);
  }
}
