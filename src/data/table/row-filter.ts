import type { RowFilter } from '../request';
import { findColumnIndex, isSameName, normalizeCell, type TableLayout } from './layout';

/** Holds any categorical column, and bounds the memory used for a free-text column. */
const MAX_CACHE_SIZE = 1000;

export type RowPredicate = (cells: readonly string[]) => boolean;

/** Returns a predicate for the rows that match `filter`. `key` is the filter's spec key, for errors. */
export function compileRowFilter(layout: TableLayout, filter: RowFilter, key: string): RowPredicate {
  const predicates = compileColumnFilters(layout, filter, key);
  return predicates.length === 1 ? predicates[0] : (cells) => predicates.every((predicate) => predicate(cells));
}

/** Returns a predicate for each column of `filter`. */
export function compileColumnFilters(layout: TableLayout, filter: RowFilter, key: string): RowPredicate[] {
  return Object.entries(filter).map(([name, values]) => {
    const index = findColumnIndex(layout, name, `${key}.${name}`);
    const accepted = new Set(values.map(normalizeCell));
    const cache = new Map<string, boolean>();
    return (cells) => {
      const cell = cells[index] ?? '';
      let isMatch = cache.get(cell);
      if (isMatch === undefined) {
        isMatch = accepted.has(normalizeCell(cell));
        if (cache.size < MAX_CACHE_SIZE) cache.set(cell, isMatch);
      }
      return isMatch;
    };
  });
}

/** Returns a copy of `filter` with the values of column `name` replaced. Names are compared after normalization. */
export function setFilterValues(filter: RowFilter, name: string, values: readonly string[]): RowFilter {
  const otherEntries = Object.entries(filter).filter(([otherName]) => !isSameName(otherName, name));
  return Object.fromEntries([...otherEntries, [name, values]]);
}

/** Collects up to `maxCount` distinct values of a column, each in its first spelling. */
export class DistinctValues {
  private readonly spellings = new Map<string, string>();
  private previousCell: string | null = null;

  constructor(private readonly maxCount: number) {}

  get values(): string[] {
    return [...this.spellings.values()];
  }

  /** Returns false if the collection was already full. */
  add(cell: string): boolean {
    if (this.spellings.size >= this.maxCount) return false;
    if (cell !== this.previousCell && !this.spellings.has(normalizeCell(cell)))
      this.spellings.set(normalizeCell(cell), cell.trim());
    this.previousCell = cell;
    return true;
  }
}
