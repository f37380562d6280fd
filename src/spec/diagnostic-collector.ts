import { containsSpan, type Diagnostic, type Fix, type Span } from './diagnostic';
import { SPEC_LIMITS } from './limits';

/** Collects a spec's errors: at most one per span, and at most `SPEC_LIMITS.maxErrors`. */
export class DiagnosticCollector {
  private readonly errors: Diagnostic[] = [];
  private readonly fallbacks: { value: Span; error: Diagnostic }[] = [];
  private firstDroppedSpan: Span | null = null;

  get isEmpty(): boolean {
    return this.errors.length + this.fallbacks.length === 0;
  }

  /** Once true, further errors are dropped, so callers can skip computing their fixes. */
  get isFull(): boolean {
    return this.firstDroppedSpan !== null;
  }

  /** docs/diagnostics.md explains each code. */
  report(code: string, span: Span, message: string, ...fixes: Fix[]): void {
    // An aliased value is read once per use. Missing keys have no span, so several may share their section's.
    const isDuplicate = (other: Diagnostic): boolean =>
      other.start === span.start && other.end === span.end && (code !== 'missing-key' || other.message === message);
    if (!this.isFull && !this.errors.some(isDuplicate) && this.checkCapacity(span))
      this.errors.push(createError(code, span, message, fixes));
  }

  /** Records a syntax error that is dropped if a more specific error is reported within `value`. */
  reportFallback(value: Span, span: Span, message: string, ...fixes: Fix[]): void {
    if (this.checkCapacity(span)) this.fallbacks.push({ value, error: createError('syntax', span, message, fixes) });
  }

  /** Returns the diagnostics in source order. */
  toSortedList(): Diagnostic[] {
    const unexplained = this.fallbacks.filter(({ value }) => !this.errors.some((error) => containsSpan(value, error)));
    const sorted = [...this.errors, ...unexplained.map(({ error }) => error)].sort((a, b) => a.start - b.start);
    const notice = `There are more mistakes. Only ${SPEC_LIMITS.maxErrors} are shown at a time.`;
    return this.firstDroppedSpan ? [...sorted, createError('over-limit', this.firstDroppedSpan, notice, [])] : sorted;
  }

  private checkCapacity(span: Span): boolean {
    if (this.errors.length + this.fallbacks.length >= SPEC_LIMITS.maxErrors) this.firstDroppedSpan ??= span;
    return !this.isFull;
  }
}

function createError(code: string, { start, end }: Span, message: string, fixes: Fix[]): Diagnostic {
  return { code, severity: 'error', message, start, end, fixes };
}
