const BLOCK_ROWS = 1 << 12;

/** Numeric rows buffered in typed arrays, for files that must be reordered before they are analyzed. */
export class RowStore {
  length = 0;
  private readonly blocks: Float64Array[] = [];

  constructor(private readonly fieldCount: number) {}

  add(...fields: number[]): void {
    const offset = (this.length++ % BLOCK_ROWS) * this.fieldCount;
    if (offset === 0) this.blocks.push(new Float64Array(BLOCK_ROWS * this.fieldCount));
    const block = this.blocks[this.blocks.length - 1];
    for (let field = 0; field < this.fieldCount; field++) block[offset + field] = fields[field];
  }

  get(index: number, field: number): number {
    return this.blocks[Math.floor(index / BLOCK_ROWS)][(index % BLOCK_ROWS) * this.fieldCount + field];
  }
}
