import { DataError, quoteCell } from '../error';
import { createAmbiguityFixes } from '../quick-fixes';
import type { DateOrder } from '../request';
import { DAY_SECONDS, parseDate, type DateCandidates } from './calendar';
import { trimDatePart } from './timestamp';

const DATE_ORDERS: readonly DateOrder[] = ['day-first', 'month-first'];
const MAX_CACHE_SIZE = 100_000;

/** Returns the only order in which a date is valid, as for 25/03/2025, or null, as for 01/02/2025 and 2025-03-25. */
export function detectDateOrder(candidates: DateCandidates | null): DateOrder | null {
  const validOrders = DATE_ORDERS.filter((order) => !Number.isNaN(candidates?.[order] ?? NaN));
  return validOrders.length === 1 ? validOrders[0] : null;
}

/** Parses the dates of one column, and of `data.start` and `data.end`, which all share one day/month order. */
export class DateParser {
  private readonly cache = new Map<string, number>();
  private previous = { text: '', days: NaN };

  /** `inferOrder` scans the column. It is called only if the order matters and `order` is null. */
  constructor(
    private order: DateOrder | null,
    private readonly inferOrder: () => DateOrder | null,
  ) {}

  /** Returns days since 1970. Cached, since calendar arithmetic costs more than the rest of a row. */
  parseDays(text: string, key: string): number {
    if (text === this.previous.text) return this.previous.days;
    const days = this.cache.get(text) ?? this.parseUncached(trimDatePart(text), key);
    if (this.cache.size < MAX_CACHE_SIZE) this.cache.set(text, days);
    this.previous = { text, days };
    return days;
  }

  private parseUncached(dateText: string, key: string): number {
    const candidates = parseDate(dateText);
    if (!candidates) {
      const message = `${quoteCell(dateText)} is not a date. Write it as in 2024-10-31 14:30, 10/31/2024 2:30 PM or 31 Oct 2024.`;
      throw new DataError('data-date', message, { key });
    }
    if (candidates['day-first'] === candidates['month-first']) return candidates['day-first'];
    if (DATE_ORDERS.every((order) => Number.isNaN(candidates[order]))) {
      throw new DataError('data-date', `${quoteCell(dateText)} is not a day of the calendar.`, { key });
    }
    const order = (this.order ??= this.inferOrder()) ?? detectDateOrder(candidates);
    if (order === null) throw createAmbiguousDateError(dateText, candidates, key);
    if (!Number.isNaN(candidates[order])) return candidates[order];
    const message = `${quoteCell(dateText)} is not a day of the calendar when read ${order}, as the other dates are.`;
    throw new DataError('data-date', message, { key });
  }
}

function createAmbiguousDateError(dateText: string, candidates: DateCandidates, key: string): DataError {
  const format = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
  const [dayFirst, monthFirst] = DATE_ORDERS.map((order) => format.format(candidates[order] * DAY_SECONDS * 1000));
  const message = `${quoteCell(dateText)} may mean ${dayFirst} or ${monthFirst}, and no day above 12 in the column tells which. Say so with data.dates.`;
  const quickFixes = createAmbiguityFixes(dateText, 'data.dates', { 'day-first': dayFirst, 'month-first': monthFirst });
  return new DataError('data-ambiguous', message, { key, quickFixes, isTransient: true });
}
