import { parseDate } from './calendar';

export interface TimestampParts {
  /** Unparsed; empty if there is only a time of day. */
  datePart: string;
  /** Integer seconds since midnight; NaN for an invalid time of day; null if there is only a date. */
  seconds: number | null;
  fraction: number;
  /** Seconds ahead of UTC; null if absent; NaN for a zone abbreviation, since those are ambiguous. */
  offset: number | null;
}

/** The text after a time's digits: AM or PM, and a time zone. */
interface TimeSuffix {
  text: string;
  meridiem: 'a' | 'p' | null;
  offset: number | null;
}

const SUFFIX_PATTERN =
  /^\s?(?:([ap])\.?m\.?)?\s?(?:(Z|UTC|GMT)|([a-z]{3,5}))?(?:([-+−])(\d\d?)(?::?(\d\d))?)?(?: UTC)?$/i;
const ZERO_CHAR_CODE = 48;
/** Nearly all cells of a column have the same suffix. */
let cachedSuffix: TimeSuffix | null = null;

/** Returns null if `text` has a colon but no time of day. Does not validate `datePart`. */
export function splitTimestamp(text: string): TimestampParts | null {
  const colon = text.indexOf(':');
  if (colon < 0) return { datePart: text, seconds: null, fraction: 0, offset: null };
  // Scan the digits by hand: regular expression groups would cost more than the rest of the row.
  let start = colon;
  while (isDigit(text, start - 1)) start--;
  let end = colon + 3;
  let second = 0;
  let fraction = 0;
  if (text[end] === ':') {
    second = parseDigits(text, end + 1, (end += 3));
    if ((text[end] === '.' || text[end] === ',') && isDigit(text, end + 1)) {
      const from = ++end;
      let scale = 1;
      for (; isDigit(text, end); end++) scale *= 10;
      fraction = parseDigits(text, from, end) / scale;
    }
  }
  const minute = parseDigits(text, colon + 1, colon + 3);
  const suffix = parseSuffix(text.slice(end));
  if (!suffix || start === colon || Number.isNaN(minute + second + fraction)) return null;
  let hour = parseDigits(text, start, colon);
  if (suffix.meridiem) hour = hour < 1 || hour > 12 ? NaN : (hour % 12) + (suffix.meridiem === 'p' ? 12 : 0);
  // Without a date, the hours may be a duration of 24 or more. Second 60 is a leap second.
  const isValid = (start === 0 || hour < 24) && minute < 60 && second <= 60;
  return {
    datePart: text.slice(0, start),
    seconds: isValid ? 3600 * hour + 60 * minute + second : NaN,
    fraction,
    offset: suffix.offset,
  };
}

function parseSuffix(text: string): TimeSuffix | null {
  if (text === cachedSuffix?.text) return cachedSuffix;
  const parts = SUFFIX_PATTERN.exec(text);
  if (!parts) return null;
  const [, meridiem, utc, zoneName, sign, hours, minutes = '0'] = parts;
  if (+hours > 23 || +minutes > 59) return null;
  const namedOffset = utc ? 0 : zoneName ? NaN : null;
  const offset = sign ? (sign === '+' ? 1 : -1) * (3600 * +hours + 60 * +minutes) : namedOffset;
  return (cachedSuffix = { text, meridiem: meridiem ? (meridiem.toLowerCase() as 'a' | 'p') : null, offset });
}

/** Strips the separator between the date and the time. */
export function trimDatePart(datePart: string): string {
  return datePart.replace(/(?<=\d)T$|,?\s(?:at |@ |- )?$/i, '').trim();
}

/** Returns which parts `text` has, or null if it is no timestamp. Digits alone give null, even if they are a date. */
export function classifyTimestamp(text: string): 'day' | 'time' | 'both' | null {
  const parts = /^\d*$/.test(text) ? null : splitTimestamp(text);
  if (!parts) return null;
  if (parts.datePart === '') return 'time';
  if (!parseDate(trimDatePart(parts.datePart))) return null;
  return parts.seconds === null ? 'day' : 'both';
}

function isDigit(text: string, index: number): boolean {
  if (index < 0 || index >= text.length) return false;
  const charCode = text.charCodeAt(index);
  return charCode >= ZERO_CHAR_CODE && charCode <= ZERO_CHAR_CODE + 9;
}

/** Returns the integer in `text[from, to)`, or NaN unless that is all digits. */
function parseDigits(text: string, from: number, to: number): number {
  let value = 0;
  for (let index = from; index < to; index++)
    value = isDigit(text, index) ? 10 * value + (text.charCodeAt(index) - ZERO_CHAR_CODE) : NaN;
  return value;
}
