import { clamp } from '../../numerics/special';
import type { ReferenceLine, ChartSeries } from '../../present/chart';
import { sampleSeries, type PixelScales } from './series-sampling';

const LABEL_HEIGHT_PX = 18;
/** An estimate, which is sufficient for avoiding the curves. */
const CHARACTER_WIDTH_PX = 7;
/** Fractions of a mark's line, from its top or left end, in order of preference. */
const CANDIDATE_POSITIONS = [0, 1, 0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5];
/** Fractions of a label's width at which the curves are sampled. */
const SAMPLE_POSITIONS = [0, 0.25, 0.5, 0.75, 1];

type PixelBox = Record<'left' | 'right' | 'top' | 'bottom', number>;
/** The members of a Chart.js chart that determine where values are drawn. */
type ChartGeometry = { chartArea: PixelBox; scales: PixelScales };

/** Greedily chooses each label's fraction along its mark's line to overlap no earlier label, then the fewest curves. */
export function computeLabelPositions(
  marks: readonly ReferenceLine[],
  series: readonly ChartSeries[],
  chart: ChartGeometry,
): number[] {
  const { scales } = chart;
  const occupied: PixelBox[] = [];
  const yPixelCache = new Map<number, number[]>();
  const getYPixels = (pixel: number): number[] => {
    const yPixels =
      yPixelCache.get(pixel) ??
      series.map((curve) => scales.y.getPixelForValue(sampleSeries(curve, pixel, scales)?.y ?? NaN));
    yPixelCache.set(pixel, yPixels);
    return yPixels;
  };
  const scoreOverlap = (box: PixelBox): number => {
    const columns = SAMPLE_POSITIONS.map((fraction) => getYPixels(box.left + fraction * (box.right - box.left)));
    const covered = series.filter((_, index) => {
      const yPixels = columns.map((column) => column[index]).filter(Number.isFinite);
      return Math.min(...yPixels) < box.bottom && Math.max(...yPixels) > box.top;
    });
    return covered.length + (occupied.some((occupiedBox) => intersects(box, occupiedBox)) ? series.length + 1 : 0);
  };
  return marks.map((mark) => {
    const boxes = CANDIDATE_POSITIONS.map((fraction) => getLabelBox(mark, fraction, chart));
    const scores = boxes.map(scoreOverlap);
    const bestIndex = scores.indexOf(Math.min(...scores));
    occupied.push(boxes[bestIndex]);
    return CANDIDATE_POSITIONS[bestIndex];
  });
}

function getLabelBox({ axis, value, label }: ReferenceLine, fraction: number, chart: ChartGeometry): PixelBox {
  const { chartArea: area, scales } = chart;
  const width = CHARACTER_WIDTH_PX * label.length;
  const x = axis === 'x' ? scales.x.getPixelForValue(value) : area.left + fraction * (area.right - area.left);
  const y = axis === 'y' ? scales.y.getPixelForValue(value) : area.top + fraction * (area.bottom - area.top);
  const left = clamp(x - width / 2, area.left, area.right - width);
  const top = clamp(y - LABEL_HEIGHT_PX / 2, area.top, area.bottom - LABEL_HEIGHT_PX);
  return { left, right: left + width, top, bottom: top + LABEL_HEIGHT_PX };
}

function intersects(a: PixelBox, b: PixelBox): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
