export interface ChartAxis {
  /** Includes the unit. */
  label: string;
  logarithmic?: boolean;
  /** Whether the values are integers, so that only integers get ticks. */
  isInteger?: boolean;
  min?: number;
  max?: number;
}

/** A semantic color that each renderer resolves, or a position in [0, 1] on a gradient. */
export type ColorRole = 'h0' | 'h1' | 'main' | 'accent' | 'muted' | number;

/** `steps` is constant until the next x; `bars` are centered on x and adjacent; `stems` rise from 0. */
export type SeriesShape = 'line' | 'dashed' | 'thin' | 'steps' | 'points' | 'bars' | 'stems';

/** Null breaks the line. */
export type YValues = (number | null)[];

export interface ChartSeries {
  /** Series with the same label share a legend entry. */
  label: string;
  tone: ColorRole;
  shape: SeriesShape;
  x: number[];
  y: YValues;
  /** Shades the region between the curve and the top or bottom of the frame. */
  shade?: 'above' | 'below';
}

export function createSeries(label: string, tone: ColorRole, shape: SeriesShape, x: number[], y: YValues): ChartSeries {
  return { label, tone, shape, x, y };
}

/** A labeled line across the chart at `value` on `axis`. */
export interface ReferenceLine {
  axis: 'x' | 'y';
  value: number;
  label: string;
}

/** A shaded interval of the x axis. It is drawn even if `from` equals `to`. */
export interface ChartBand {
  from: number;
  to: number;
  label: string;
  tone: ColorRole;
}

/** `cells[row][column]` is the value at (`x[column]`, `y[row]`), or a string that says why there is none. */
export interface HeatMap {
  label: string;
  x: number[];
  y: number[];
  cells: (number | string)[][];
}

/** A renderer-independent chart description. Every number is finite. */
export interface Chart {
  /** Stable across edits of the spec. */
  id: string;
  title: string;
  caption: string;
  x: ChartAxis;
  y: ChartAxis;
  series: ChartSeries[];
  marks?: ReferenceLine[];
  bands?: ChartBand[];
  heatMap?: HeatMap;
}
