// Approximates a policy by a few rows of round numbers. `spacing` is the approximate change in log information between
// adjacent bands of a row. `logScale` is the logarithm of a factor applied to the information.
import { findPartitionPoint } from '../../../numerics/binary-search';
import { pickRoundNumber, snapToDecimal } from '../../../numerics/round-numbers';
import type { Bounds } from '../../model/bounds';
import { areNeighbors } from './control-grid';
import {
  type ControlBands,
  type ControlLevel,
  getLevel,
  getStageIndex,
  type PiecewisePolicy,
  type PolicyStage,
} from './piecewise-policy';

/** At `logScale` = 1, a cutpoint at a gap in the levels moves by this fraction of the region's width. */
const GAP_SHIFT = 0.25;
/** A row is split if its change in log information, weighted by its duration, exceeds this multiple of `spacing`. */
const MAX_ROW_CHANGE = 0.2;
/** Cutpoints are rounded to a unit of at most this fraction of the region's width, times `spacing`. */
const CUTPOINT_PRECISION = 0.03;
const SAMPLE_FRACTIONS = Array.from({ length: 21 }, (_, index) => (index + 0.5) / 21);

export interface PolicyRow extends ControlBands {
  time: number;
}

type RowBuilder = (logScale: number) => PolicyRow[];
type RowCoarsener = (
  time: number,
  getInformation: (llr: number) => number,
  bounds: Bounds,
) => (logScale: number) => PolicyRow;

/** Returns a function that builds one row per distinct stage. */
export function createLookRowBuilder({ times, stages }: PiecewisePolicy, spacing: number): RowBuilder {
  const coarsenRow = createRowCoarsener(stages.slice(1), spacing);
  const rowBuilders = stages.flatMap((stage, index) =>
    index === 0 || stage === stages[index - 1] || stage.levels.length === 0
      ? []
      : [coarsenRow(times[index], (llr) => interpolateInformation(stage, llr), stage)],
  );
  return (logScale) => [{ time: 0, ...stages[0] }, ...rowBuilders.map((buildRow) => buildRow(logScale))];
}

/** Returns a function that builds rows whose information rate is the policy's average over each row's interval. */
export function createContinuousRowBuilder(policy: PiecewisePolicy, spacing: number): RowBuilder {
  const deadline = policy.times[policy.times.length - 1];
  const getStage = (time: number): PolicyStage => policy.stages[getStageIndex(policy, time)];
  const splitInterval = (from: number, to: number): [number, number][] => {
    const [early, late] = [getStage(from), getStage(to - (to - from) / 20)];
    const changes = SAMPLE_FRACTIONS.map((fraction) => {
      const llr = late.lower + fraction * (late.upper - late.lower);
      return Math.abs(Math.log(getLevel(late, llr).information / getLevel(early, llr).information));
    });
    const change = changes.reduce((sum, value) => sum + value) / SAMPLE_FRACTIONS.length;
    if (change * Math.sqrt((to - from) / deadline) <= MAX_ROW_CHANGE * spacing) return [[from, to]];
    const middle = pickRoundNumber(from, to);
    return [...splitInterval(from, middle), ...splitInterval(middle, to)];
  };
  const coarsenRow = createRowCoarsener(policy.stages, spacing);
  const rowBuilders = splitInterval(0, deadline).map(([from, to]) => {
    const { times, stages } = policy;
    const parts = stages
      .map((stage, index) => ({ stage, length: Math.min(times[index + 1], to) - Math.max(times[index], from) }))
      .filter(({ length }) => length > 0);
    const getMeanInformation = (llr: number): number =>
      parts.reduce((sum, { stage, length }) => sum + length * interpolateInformation(stage, llr), 0) / (to - from);
    return coarsenRow(from, getMeanInformation, getStage(from));
  });
  return (logScale) => {
    const [first, ...rest] = rowBuilders.map((buildRow) => buildRow(logScale));
    // The table starts with the same intensity as the policy.
    const band = findPartitionPoint(first.cutpoints, (cutpoint) => cutpoint <= 0);
    return [{ ...first, levels: first.levels.with(band, getLevel(policy.stages[0], 0)) }, ...rest];
  };
}

/** Interpolates linearly across a band between adjacent levels. Rounding the levels a second time would be biased. */
function interpolateInformation({ cutpoints, levels }: ControlBands, llr: number): number {
  const band = findPartitionPoint(cutpoints, (cutpoint) => cutpoint <= llr);
  const [before, current, after] = [levels[band - 1], levels[band], levels[band + 1]];
  const isRising =
    areNeighbors(before, current) && areNeighbors(current, after) && before.information < after.information;
  const isFalling =
    areNeighbors(after, current) && areNeighbors(current, before) && after.information < before.information;
  if (!isRising && !isFalling) return current.information;
  const fraction = (llr - cutpoints[band - 1]) / (cutpoints[band] - cutpoints[band - 1]);
  return (current.information + before.information + fraction * (after.information - before.information)) / 2;
}

/**
 * Returns a function that builds rows with round cutpoints. A band ends at a gap in the levels, or where the log
 * information has fallen by another `spacing` from the row's maximum. It gets the level nearest its geometric mean.
 */
function createRowCoarsener(stages: readonly PolicyStage[], spacing: number): RowCoarsener {
  const usedLevels = [...new Set([...new Set(stages)].flatMap(({ levels }) => levels))];
  usedLevels.sort((a, b) => a.information - b.information);
  const rates = usedLevels.map(({ information }) => information);
  const midpoints = rates.slice(1).map((rate, index) => (rate + rates[index]) / 2);
  const findNearestLevel = (information: number): number =>
    findPartitionPoint(midpoints, (midpoint) => midpoint < information);
  let gapCount = 0;
  const gapsBelow = usedLevels.map((level, index) => (gapCount += Number(!areNeighbors(usedLevels[index - 1], level))));
  return (time, getInformation, { lower, upper }) => {
    const unit = 10 ** Math.floor(Math.log10(CUTPOINT_PRECISION * spacing * (upper - lower)));
    const firstCell = Math.round(lower / unit);
    const cellCount = Math.round(upper / unit) - firstCell;
    const getCenter = (cell: number): number => (firstCell + cell + 0.5) * unit;
    const cellInformation = Array.from({ length: cellCount }, (_, cell) => getInformation(getCenter(cell)));
    const maxInformation = Math.max(...cellInformation);
    const levelIndices = cellInformation.map(findNearestLevel);
    const bandKeys = levelIndices.map(
      (index) =>
        gapsBelow[index] +
        Math.floor(Math.log(maxInformation / usedLevels[index].information) / spacing + 0.25) * usedLevels.length,
    );
    const starts = [...bandKeys.keys()].filter((cell) => bandKeys[cell] !== bandKeys[cell - 1]);
    const logMeans = starts.map((from, band) => {
      const cells = cellInformation.slice(from, starts[band + 1]);
      return cells.reduce((sum, information) => sum + Math.log(information), 0) / cells.length;
    });
    return (logScale) => {
      // The lowest levels are not scaled: paths stay long there, so one level would change the mean time too much.
      const getScaleWeight = (logMean: number): number => Math.min(logMean - Math.log(usedLevels[0].information), 1);
      const scaled = logMeans.map((logMean) => Math.exp(logMean + logScale * getScaleWeight(logMean)));
      const levels = scaled.map((information) => usedLevels[findNearestLevel(information)]);
      const shift = Math.round(logScale * GAP_SHIFT * cellCount);
      const shiftedStarts = starts.map((cell, band) =>
        band === 0
          ? -Infinity
          : cell - shift * Math.sign(gapsBelow[levelIndices[cell]] - gapsBelow[levelIndices[cell - 1]]),
      );
      const row = { time, cutpoints: [] as number[], levels: [] as ControlLevel[] };
      let bandStart = -Infinity;
      levels.forEach((level, band) => {
        bandStart = Math.max(bandStart, shiftedStarts[band]);
        if (shiftedStarts[band + 1] <= bandStart || level === row.levels.at(-1)) return;
        if (row.levels.push(level) > 1) row.cutpoints.push(snapToDecimal((firstCell + bandStart) * unit) + 0);
      });
      return row;
    };
  };
}
