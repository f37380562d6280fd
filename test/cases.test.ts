// Runs the reference cases. test/cases/README.md describes their format.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { solve } from '../src/library';
import { createTempDirectory } from './temp-directory';

const CASES_DIRECTORY = join(import.meta.dirname, 'cases');

function writeCaseFiles(files) {
  const decode = (content) => (typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'));
  return createTempDirectory(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, decode(data)])));
}

function expectValue(path, actual, expected, rtol, atol) {
  if (typeof expected === 'number') {
    expect(actual, path).toBeTypeOf('number');
    const tolerance = rtol * Math.abs(expected) + atol;
    expect(Math.abs(actual - expected), `${path} is ${actual}, not ${expected}`).toBeLessThanOrEqual(tolerance);
  } else if (Array.isArray(expected)) {
    expect(expected, path).toContain(actual);
  } else if (expected !== null && typeof expected === 'object') {
    expect(actual, path).toBeGreaterThanOrEqual(expected.min ?? -Infinity);
    expect(actual, path).toBeLessThanOrEqual(expected.max ?? Infinity);
  } else {
    expect(actual, path).toBe(expected);
  }
}

describe.each(globSync('*.json', { cwd: CASES_DIRECTORY }))('%s', (file) => {
  test.for(JSON.parse(readFileSync(join(CASES_DIRECTORY, file), 'utf8')))('$name', (referenceCase) => {
    const { spec, files, rejected, orRejected, rtol = 1e-9, rtols = {}, atol = 0 } = referenceCase;
    const result = solve(spec, { directory: files && writeCaseFiles(files) });
    const error = result.diagnostics.find(({ severity }) => severity === 'error');
    const errorPattern = rejected ?? orRejected;
    if (errorPattern !== undefined) expect(errorPattern, 'a case names the error that it expects').toBeTypeOf('string');
    if (rejected || (orRejected && error)) {
      expect(error?.code).not.toBe('internal-error');
      expect(error && `${error.code} ${error.message}`).toMatch(new RegExp(errorPattern, 'i'));
      expect(result.risk).toBeNull();
      return;
    }
    expect(error).toBeUndefined();
    const codes = result.diagnostics.map(({ code }) => code);
    for (const code of referenceCase.codes ?? []) expect(codes).toContain(code);
    for (const code of referenceCase.notCodes ?? []) expect(codes).not.toContain(code);
    for (const [path, expected] of Object.entries(referenceCase.expect)) {
      const actual = path.split('.').reduce((value, key) => value?.[key], result);
      expectValue(path, actual, expected, rtols[path] ?? rtol, atol);
    }
  });
});
