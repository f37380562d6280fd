import { bracketAndFindRoot } from '../../numerics/roots';
import { clamp } from '../../numerics/special';
import type { Bounds } from '../model/bounds';
import { MAX_EXPONENT } from '../model/grid';
import type { Hypothesis, Model, StopEarly } from '../model/model';
import type { Looks } from '../plan/schedule';
import { BackwardPass, type Objective } from './backward-pass';

/** In standard deviations of a step: limits that move by less than this between looks are stationary. */
const STATIONARITY_TOLERANCE = 1e-11;
/** In standard deviations of a step. The error in the risk is of the order of its square. */
const LIMIT_TOLERANCE = 1e-11;
/** If a verdict cannot stop early, its side is truncated at this many standard deviations of z. */
const TRUNCATION_SDS = 6;
/** The limit of the other verdict is searched for this much further, in log odds. */
const EXTRA_LOG_ODDS = 30;
const UNBOUNDED: Bounds = { lower: -Infinity, upper: Infinity };

/** The optimal limits at each look, in grid coordinates, and the pass positioned at time 0. */
export interface InductionResult {
  limits: Bounds[];
  pass: BackwardPass;
}

/** Returns the limits that minimize `objective`. `coversAnyStart` includes values of z unreachable from z = 0. */
export function runBackwardInduction(
  model: Model,
  looks: Looks,
  objective: Objective,
  coversAnyStart = false,
): InductionResult {
  const pass = new BackwardPass(model, looks, objective);
  const { spacing } = model.grid;
  const { stopEarly } = objective;
  const breakEvenLlr = Math.log(objective.falseAlarm / objective.miss);
  const limits = new Array<Bounds>(looks.count);
  const maxDistance = Math.ceil(MAX_EXPONENT / pass.tilt) + spacing;
  const upperTracker = new LimitTracker((z) => -pass.computeSaving(z, true), spacing);
  const lowerTracker = new LimitTracker((z) => -pass.computeSaving(-z, false), spacing);
  for (let look = looks.count - 1; look >= 0; look--) {
    const time = looks.getTime(look);
    const isLast = look === looks.count - 1;
    const range = coversAnyStart ? UNBOUNDED : getRelevantRange(model, time, isLast ? 'both' : stopEarly);
    const exactBreakEven = (breakEvenLlr + pass.rate * time) / pass.tilt;
    const breakEven = spacing ? Math.ceil(exactBreakEven) : exactBreakEven;
    const cutoff = clamp(breakEven, range.lower + spacing, range.upper);
    if (isLast) {
      limits[look] = { lower: cutoff - spacing, upper: cutoff };
      pass.initialize(cutoff);
    } else if (stopEarly === 'both') {
      const { stepSd: sd } = pass;
      const [min, max] = [Math.max(range.lower, cutoff - maxDistance), Math.min(range.upper, cutoff + maxDistance)];
      const lower = -lowerTracker.findLimit(spacing - cutoff, spacing - cutoff, -min, sd);
      limits[look] = { lower, upper: upperTracker.findLimit(cutoff, cutoff, max, sd) };
      pass.stepBack(limits[look], cutoff, cutoff);
      const isStationary =
        pass.isHomogeneous && Math.max(lowerTracker.lastMove, upperTracker.lastMove) < STATIONARITY_TOLERANCE * sd;
      if (isStationary && looks.getStep(0) === looks.getStep(look))
        return { limits: limits.fill(limits[look], 0, look), pass };
    } else if (stopEarly === 'h1') {
      const upper = upperTracker.findLimit(cutoff, range.lower + spacing, range.upper, pass.stepSd);
      limits[look] = { lower: -Infinity, upper };
      pass.stepBack({ lower: range.lower, upper }, -Infinity, 0);
    } else {
      const lower = -lowerTracker.findLimit(spacing - cutoff, spacing - range.upper, -range.lower, pass.stepSd);
      limits[look] = { lower, upper: Infinity };
      pass.stepBack({ lower, upper: range.upper }, Infinity, 0);
    }
  }
  return { limits, pass };
}

/** Finds one limit at successive looks. Its distance from the cutoff is smooth, and is extrapolated as a guess. */
class LimitTracker {
  /** The absolute change of the distance in the last search. */
  lastMove = Infinity;
  private distance = 0;
  private change = 0;
  private predictionError = Infinity;

  /** `excessCost` is the cost of continuing from z minus that of stopping. */
  constructor(
    private readonly excessCost: (z: number) => number,
    private readonly gap: number,
  ) {}

  findLimit(cutoff: number, min: number, max: number, sd: number): number {
    const { gap } = this;
    const guess = cutoff + this.distance + (gap ? Math.trunc(this.change / 2) : this.change);
    const stride = gap || Math.min(this.predictionError + LIMIT_TOLERANCE * sd, sd, 1);
    const limit = bracketAndFindRoot(this.excessCost, guess, stride, min, max, gap ? 'integer' : LIMIT_TOLERANCE * sd);
    this.change = limit - cutoff - this.distance;
    this.distance = limit - cutoff;
    this.lastMove = Math.abs(this.change);
    this.predictionError = Math.abs(limit - guess);
    return limit;
  }
}

/** Returns bounds on the z that are possible at `time` or, on a side that never stops early, not negligible. */
export function getRelevantRange(model: Model, time: number, stopEarly: StopEarly): Bounds {
  if (stopEarly === 'both') return model.isDiscrete ? { lower: -1, upper: model.getMaxCount(time) + 1 } : UNBOUNDED;
  const getEnd = (hypothesis: Hypothesis, sign: number): number => {
    const theta = model.hypotheses[hypothesis];
    const extra = stopEarly === hypothesis ? EXTRA_LOG_ODDS / model.llr.perUnit : 0;
    const halfWidth =
      TRUNCATION_SDS * Math.sqrt(model.getVarianceRate(theta) * time) + extra + TRUNCATION_SDS * model.grid.spacing;
    const x = model.getMeanRate(theta) * time + sign * halfWidth;
    return model.isDiscrete ? clamp(Math.round(x), -1, model.getMaxCount(time) + 1) : model.toGrid(x, time);
  };
  return { lower: getEnd('h0', -1), upper: getEnd('h1', 1) };
}
