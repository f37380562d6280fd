import { timeZoneId } from 'temporal-polyfill/fns/Now';
import { create as createZoned, offsetNanoseconds } from 'temporal-polyfill/fns/ZonedDateTime';
import { DataError, quoteCell } from '../error';
import { DAY_SECONDS } from './calendar';

/** UTC offsets change only at multiples of 15 minutes. */
const SLOT_SECONDS = 900;

/** Times are integer seconds since 1970: an `instant` in UTC, and a `wallTime` in the zone's local time. */
export class TimeZone {
  private readonly offsetCache = new Map<number, number>();

  /** `id` is a name from the IANA database, or an offset. */
  constructor(readonly id: string) {
    try {
      this.getOffset(0);
    } catch {
      const message = `${quoteCell(id)} is not a time zone. Name one as in Europe/Berlin or America/New_York, or give an offset as in +09:00.`;
      throw new DataError('data-time-zone', message, { key: 'data.time_zone' });
    }
  }

  /** Returns the system's time zone. */
  static getLocal(): TimeZone {
    return new TimeZone(timeZoneId() ?? 'UTC');
  }

  /**
   * Returns the offset from UTC in seconds. Cached, since a Temporal call costs more than the rest of a row: one call a
   * day, and more only near a transition.
   */
  getOffset(instant: number): number {
    const slot = Math.floor(instant / SLOT_SECONDS);
    let offset = this.offsetCache.get(slot);
    if (offset === undefined) {
      offset = offsetNanoseconds(createZoned(BigInt(slot * SLOT_SECONDS) * 1_000_000_000n, this.id)) / 1e9;
      this.offsetCache.set(slot, offset);
    }
    return offset;
  }

  /** Returns the instants with local time `wallTime`, in order: none in a daylight saving gap, two in an overlap. */
  findInstants(wallTime: number): number[] {
    const midnight = Math.floor(wallTime / DAY_SECONDS) * DAY_SECONDS;
    const [before, after] = [this.getOffset(midnight - DAY_SECONDS), this.getOffset(midnight + 2 * DAY_SECONDS)];
    if (before === after) return [wallTime - before];
    return [wallTime - before, wallTime - after].filter((instant) => instant + this.getOffset(instant) === wallTime);
  }
}

/** Formats an offset as in +09:00. */
export function formatUtcOffset(seconds: number): string {
  return (seconds < 0 ? '-' : '+') + new Date(1000 * Math.abs(seconds)).toISOString().slice(11, 16);
}
