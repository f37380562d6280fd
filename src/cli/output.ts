import { sanitizeLine, sanitizeMultiline } from '../present/render/sanitize';
import type { SpecEvaluation } from '../service/evaluation';
import { locateDiagnostics } from '../service/result';

export const EXIT_CODES = { ok: 0, badInput: 1, usageError: 2, h0: 0, h1: 3, continue: 4 } as const;

/** Write errors after a reader such as `head` closes the pipe. They are not failures, and leave the exit code as is. */
const CLOSED_PIPE_CODES = /^(EPIPE|ECONNRESET|EOF|ERR_STREAM_DESTROYED)$/;

export function handleOutputErrors(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', ({ code = '', message }: NodeJS.ErrnoException) => {
    if (!CLOSED_PIPE_CODES.test(code)) process.exit(reportFailure(`The output cannot be written: ${message}`));
  });
}

/** Sanitizes `text`, so that no escape sequence from a spec or its data reaches the terminal. */
export function printLine(text: string): void {
  process.stdout.write(`${sanitizeMultiline(text)}\n`);
}

/** Escapes all but printable ASCII: JSON.stringify escapes only the C0 controls, and terminals interpret others too. */
export function printJson(value: object): void {
  const escapeCharacter = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  printLine(JSON.stringify(value).replace(/[^ -~]/g, escapeCharacter));
}

/** Prints `message` to standard error, and returns the exit code for bad input. */
export function reportFailure(message: string): number {
  process.stderr.write(`seqtest: ${sanitizeLine(message)}\n`);
  return EXIT_CODES.badInput;
}

type CheckedSpec = Pick<SpecEvaluation, 'document' | 'diagnostics'>;

export function printDiagnostics(file: string, evaluation: CheckedSpec, stream?: NodeJS.WriteStream): void {
  const lines = locateDiagnostics(evaluation).map(({ line, column, severity, code, message }) =>
    sanitizeLine(`${file}:${line}:${column}: ${severity} ${code} ${message}`),
  );
  if (lines.length > 0) (stream ?? process.stderr).write(`${lines.join('\n')}\n`);
}
