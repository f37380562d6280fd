import type { ValidationCheck, RowFilter } from './request';

/** An edit to the spec that resolves a `DataError`. Keys are dotted paths. */
export interface DataQuickFix {
  title: string;
  set?: Readonly<Record<string, string | readonly string[] | RowFilter>>;
  /** Maps each key to its new last segment. */
  rename?: Readonly<Record<string, string>>;
}

export interface DataErrorOptions {
  /** The spec key at which the error is reported. */
  key?: string;
  /** The 1-based row number, as in a spreadsheet. */
  row?: number | null;
  quickFixes?: readonly DataQuickFix[];
  /** True if appending rows may resolve the error. */
  isTransient?: boolean;
}

/** An error in a data file, or in the spec's description of it. */
export class DataError extends Error {
  readonly code: string;
  readonly key: string;
  row: number | null;
  readonly quickFixes: readonly DataQuickFix[];
  readonly isTransient: boolean;

  constructor(code: string, message: string, options: DataErrorOptions = {}) {
    super(message);
    const { key = 'data.file', row = null, quickFixes = [], isTransient = false } = options;
    [this.code, this.key, this.row, this.quickFixes, this.isTransient] = [code, key, row, quickFixes, isTransient];
  }
}

export class MissingColumnError extends DataError {
  constructor(
    readonly columnName: string,
    readonly availableNames: readonly string[],
    options: DataErrorOptions,
  ) {
    const listing = `The columns are ${quoteCells(availableNames)}.`;
    const hint = availableNames.length > 0 ? listing : 'The file needs a header row that names it.';
    super('data-column', `There is no column ${quoteCell(columnName)}. ${hint}`, options);
  }
}

/** Throws a `DataError` for `check`, unless it is disabled. `disableTitle` titles the quick fix that disables it. */
export function failValidation(
  disabledChecks: readonly ValidationCheck[],
  check: ValidationCheck,
  message: string,
  { disableTitle, quickFixes = [], ...options }: DataErrorOptions & { disableTitle: string },
): void {
  if (disabledChecks.includes(check)) return;
  const disableFix = { title: disableTitle, set: { 'data.as_is': [...disabledChecks, check] } };
  const fullMessage = `${message} If the spec is right as it is, add ${check} to data.as_is.`;
  throw new DataError(`data-${check}`, fullMessage, { ...options, quickFixes: [...quickFixes, disableFix] });
}

const MAX_LISTED_CELLS = 30;
const MAX_QUOTED_LENGTH = 40;

/** Quotes and truncates a cell or a column name for a message. */
export function quoteCell(text: string): string {
  const truncated = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(truncated);
}

export function quoteCells(texts: readonly string[]): string {
  return texts.slice(0, MAX_LISTED_CELLS).map(quoteCell).join(', ') + (texts.length > MAX_LISTED_CELLS ? ', …' : '');
}

/** Whether `text` has U+FFFD or NUL, which indicate another encoding or a binary file. */
export function isGarbled(text: string): boolean {
  return text.includes('\ufffd') || text.includes('\0');
}
