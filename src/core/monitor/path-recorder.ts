/** X against time. */
export interface ObservedPath {
  time: number[];
  x: number[];
  /** True where points were left out. */
  thinned: boolean;
}

interface Point {
  time: number;
  x: number;
  /** Above the line on which the log likelihood ratio is 0. */
  height: number;
}

/** A multiple of 4. */
const MAX_POINTS = 1600;

/**
 * Keeps a path of any length in bounded memory. Of each run of `stride` points it keeps the lowest and the highest,
 * measured from the line `slope`·t, so the closest approaches to the limits survive. The stride doubles when full.
 */
export class PathRecorder {
  private kept: Point[] = [];
  private stride = 2;
  private inRun = 0;
  private lowest: Point | null = null;
  private highest: Point | null = null;

  constructor(private readonly slope: number) {}

  add(time: number, x: number): void {
    const height = x - this.slope * time;
    if (this.lowest === null || height < this.lowest.height) this.lowest = { time, x, height };
    if (this.highest === null || height >= this.highest.height) this.highest = { time, x, height };
    if (++this.inRun < this.stride) return;
    this.kept.push(...sortByTime(this.lowest, this.highest));
    this.lowest = this.highest = null;
    this.inRun = 0;
    if (this.kept.length === MAX_POINTS) this.halve();
  }

  /** The path from the origin to its last point. */
  getPath(time: number, x: number): ObservedPath {
    const open = this.lowest && this.highest ? sortByTime(this.lowest, this.highest) : [];
    const points = [{ time: 0, x: 0 }, ...this.kept, ...open, { time, x }].filter(
      (point, index, all) => index === 0 || point.time !== all[index - 1].time || point.x !== all[index - 1].x,
    );
    return { time: points.map((point) => point.time), x: points.map((point) => point.x), thinned: this.stride > 2 };
  }

  private halve(): void {
    const halved: Point[] = [];
    for (let index = 0; index < MAX_POINTS; index += 4) {
      const run = this.kept.slice(index, index + 4).sort((first, second) => first.height - second.height);
      halved.push(...sortByTime(run[0], run[3]));
    }
    this.kept = halved;
    this.stride *= 2;
  }
}

/** Of tied events, the lower count came first. */
function sortByTime(lowest: Point, highest: Point): Point[] {
  return lowest.time <= highest.time ? [lowest, highest] : [highest, lowest];
}
