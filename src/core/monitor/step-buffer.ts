import type { ObservedStep } from '../inference/estimates';

/** Must be even. */
const MAX_CELLS = 4096;

/** Merges the second cell into `cell`, with their length-weighted mean share. */
export function mergeCell(cell: ObservedStep, { length, amount, share }: ObservedStep): ObservedStep {
  cell.length += length;
  cell.amount += amount;
  if (cell.share !== undefined && share !== undefined) cell.share += ((share - cell.share) * length) / cell.length;
  return cell;
}

/** Stores any number of rows in bounded memory: `rowsPerCell` doubles whenever it is full. */
class CompactingBuffer {
  cells: ObservedStep[] = [];
  private rowsPerCell = 1;
  private rowsInLast = Infinity;

  add(row: ObservedStep): void {
    const { cells } = this;
    if (this.rowsInLast++ < this.rowsPerCell) {
      mergeCell(cells[cells.length - 1], row);
      return;
    }
    if (cells.length === MAX_CELLS) {
      this.cells = Array.from({ length: MAX_CELLS / 2 }, (_, pair) => mergeCell(cells[2 * pair], cells[2 * pair + 1]));
      this.rowsPerCell *= 2;
    }
    this.cells.push(row);
    this.rowsInLast = 1;
  }
}

/** The rows up to the verdict, and those after it. */
export class StepBuffer {
  private readonly before = new CompactingBuffer();
  private readonly after = new CompactingBuffer();
  private active = this.before;

  get used(): ObservedStep[] {
    return this.before.cells;
  }

  get afterVerdict(): ObservedStep[] {
    return this.after.cells;
  }

  add(length: number, amount: number, share: number | undefined): void {
    if (length > 0) this.active.add({ length, amount, share });
  }

  markVerdict(): void {
    this.active = this.after;
  }
}
