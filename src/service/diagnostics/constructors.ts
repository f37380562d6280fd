import type { Diagnostic, Fix, Severity, Span } from '../../spec/diagnostic';

type DiagnosticConstructor = (code: string, span: Span, message: string, fixes?: Fix[]) => Diagnostic;

function withSeverity(severity: Severity): DiagnosticConstructor {
  return (code, { start, end }, message, fixes = []) => ({ code, severity, start, end, message, fixes });
}

export const createError = withSeverity('error');
export const createWarning = withSeverity('warning');
export const createNote = withSeverity('information');
