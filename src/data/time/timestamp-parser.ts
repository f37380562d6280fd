import { DataError, quoteCell, failValidation, type DataQuickFix } from '../error';
import type { DataRequest } from '../request';
import { DAY_SECONDS } from './calendar';
import type { DateParser } from './date-parser';
import { matchesDateFormat, SERIAL_AT_1970, type NumericDateFormat } from './numeric-dates';
import { splitTimestamp, type TimestampParts } from './timestamp';
import { formatUtcOffset, TimeZone } from './zone';

/** Converts the timestamps of one column, and `data.start` and `data.end`, to seconds since the first one parsed. */
export class TimestampParser {
  readonly zone: TimeZone | null;
  /** The first timestamp that has no UTC offset. */
  firstWithoutOffset: string | null = null;
  /** Seconds since 1970 in UTC, in two parts so that differences keep nanosecond precision. */
  private origin: { seconds: number; fraction: number } | null = null;
  private firstWithOffset: { text: string; offset: number } | null = null;
  private hasDates: boolean | null = null;
  private previous = NaN;
  /** Set while the rows are in an hour that repeats at the end of daylight saving time. */
  private fold: { text: string; key: string; occurrence: 0 | 1; hasSwitched: boolean; isDescending: boolean } | null =
    null;

  /** With `isSequential`, consecutive cells are close in time, so a time of day is assigned to the nearest day. */
  constructor(
    private readonly request: Pick<DataRequest, 'timeZone' | 'asIs'>,
    private readonly dateParser: DateParser,
    private readonly isSequential: boolean,
  ) {
    this.zone = request.timeZone === null ? null : new TimeZone(request.timeZone);
  }

  /** Whether the timestamps are times of day with no date. */
  get isTimeOnly(): boolean {
    return this.hasDates === false;
  }

  parseText(text: string, key: string): number {
    const parts = splitTimestamp(text);
    if (!parts || Number.isNaN(parts.seconds)) {
      throw new DataError('data-date', `${quoteCell(text)} is not a time of day.`, { key });
    }
    if ((this.hasDates ??= parts.datePart !== '') !== (parts.datePart !== '')) {
      const message = `${quoteCell(text)} has ${parts.datePart ? 'a day, but other times have none' : 'no day, but other times have one'}. Columns are joined as in [Date, Time].`;
      throw new DataError('data-date', message, { key });
    }
    if (parts.datePart === '') return this.toElapsed(this.shiftToNearestDay(parts), parts.fraction);
    const wallTime = this.dateParser.parseDays(parts.datePart, key) * DAY_SECONDS + (parts.seconds ?? 0);
    return this.toElapsed(this.toUtc(wallTime, parts.offset, text, key), parts.fraction);
  }

  parseNumber(value: number, format: NumericDateFormat, key: string): number {
    if (!matchesDateFormat(value, format))
      throw new DataError('data-date', `${value} is no date of the kind that the first row has.`, { key });
    if (format.kind === 'code') return this.parseText(format.toDateText(String(value)), key);
    if (format.kind === 'epoch') {
      const seconds = Math.floor(value / format.perSecond);
      return this.toElapsed(seconds, (value - seconds * format.perSecond) / format.perSecond);
    }
    // Spreadsheets keep times to the millisecond, which a fraction of a day only approximates.
    const milliseconds = Math.round((value - SERIAL_AT_1970) * DAY_SECONDS * 1000);
    const wallTime = Math.floor(milliseconds / 1000);
    return this.toElapsed(this.toUtc(wallTime, null, String(value), key), milliseconds / 1000 - wallTime);
  }

  /** Converts seconds since 1970 to seconds since `origin`. The first call sets `origin`. */
  toElapsed(seconds: number, fraction = 0): number {
    const origin = (this.origin ??= { seconds, fraction });
    this.previous = seconds;
    return seconds - origin.seconds + (fraction - origin.fraction);
  }

  /** Runs `parse` on a timestamp from the spec, without affecting the column's sequence. */
  parseOutOfSequence(parse: () => number): number {
    const { previous } = this;
    const seconds = parse();
    this.finish();
    if (!Number.isNaN(previous)) this.previous = previous;
    return seconds;
  }

  /** Call after the last cell. */
  finish(): void {
    const { fold } = this;
    this.fold = null;
    if (!fold || fold.hasSwitched) return;
    const message = `Clocks in ${this.zone?.id} showed ${quoteCell(fold.text)} twice, and the rows do not tell which is meant. Add its offset.`;
    const disableTitle = 'Go by the order of the rows';
    failValidation(this.request.asIs, 'repeated-hour', message, { key: fold.key, disableTitle, isTransient: true });
  }

  /** Formats `seconds` since `origin` in the data's time zone. Returns null if the timestamps have no dates. */
  formatDate(seconds: number): string | null {
    if (!this.origin || this.isTimeOnly) return null;
    const instant = Math.round(this.origin.seconds + this.origin.fraction + seconds);
    const offset = this.zone?.getOffset(instant) ?? this.firstWithOffset?.offset ?? 0;
    const wallTime = new Date(1000 * (instant + offset));
    if (Number.isNaN(wallTime.getTime())) return null;
    const defaultZone = this.firstWithoutOffset ? '' : 'UTC';
    const zone = this.zone?.id ?? (this.firstWithOffset ? formatUtcOffset(offset) : defaultZone);
    const dateText = wallTime.toISOString().replace('T', ' ');
    return `${dateText.replace(/(:00)?\.000Z$/, '')} ${zone}`.trim();
  }

  private shiftToNearestDay({ seconds }: TimestampParts): number {
    const time = seconds ?? 0;
    if (!this.isSequential || time >= DAY_SECONDS || Number.isNaN(this.previous)) return time;
    return time + DAY_SECONDS * Math.round((this.previous - time) / DAY_SECONDS);
  }

  private toUtc(wallTime: number, offset: number | null, text: string, key: string): number {
    const lacksOffset = offset === null || Number.isNaN(offset);
    if (lacksOffset && this.zone) return this.resolveInZone(this.zone, wallTime, text, key);
    if (Number.isNaN(offset)) {
      const message = `${quoteCell(text)} names its zone by letters that several zones share. Say which with data.time_zone.`;
      throw new DataError('data-time-zone', message, { key, quickFixes: [createTimeZoneFix(TimeZone.getLocal().id)] });
    }
    if (lacksOffset) this.firstWithoutOffset ??= text;
    else if (offset !== 0) this.firstWithOffset ??= { text, offset };
    if (this.firstWithoutOffset !== null && this.firstWithOffset) {
      const message = `${quoteCell(this.firstWithOffset.text)} has an offset, but ${quoteCell(this.firstWithoutOffset)} has none. Say which zone that is in with data.time_zone.`;
      const quickFixes = [formatUtcOffset(this.firstWithOffset.offset), 'UTC'].map(createTimeZoneFix);
      throw new DataError('data-time-zone', message, { key, quickFixes });
    }
    return wallTime - (offset ?? 0);
  }

  /** In a repeated hour, a step back in local time marks the start of the other occurrence. */
  private resolveInZone(zone: TimeZone, wallTime: number, text: string, key: string): number {
    const instants = zone.findInstants(wallTime);
    if (instants.length === 0) {
      const message = `Clocks in ${zone.id} skipped ${quoteCell(text)}. Is that the right zone?`;
      throw new DataError('data-time-zone', message, { key });
    }
    if (instants.length === 1) {
      if (this.fold) this.finish();
      return instants[0];
    }
    if (!this.fold) {
      const isDescending = this.previous > instants[1];
      this.fold = { text, key, occurrence: isDescending ? 1 : 0, hasSwitched: false, isDescending };
    } else if (!this.fold.hasSwitched) {
      const delta = (instants[this.fold.occurrence] - this.previous) * (this.fold.isDescending ? -1 : 1);
      this.fold.hasSwitched = delta < 0 || (delta === 0 && this.isSequential);
      if (this.fold.hasSwitched) this.fold.occurrence = this.fold.isDescending ? 0 : 1;
    }
    return instants[this.fold.occurrence];
  }
}

export function createTimeZoneFix(id: string): DataQuickFix {
  return { title: `Take times with no offset to be in ${id}`, set: { 'data.time_zone': id } };
}
