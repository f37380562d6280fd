// Fixes are proposed from local context. Each is verified by applying it and rereading the spec.
import { applyEdits, createFix, type Diagnostic, type Edit, type Fix } from './diagnostic';

/** Total for one spec: about 30 ms, or 100 fixes of a long spec. */
const MAX_REREAD_CHARACTERS = 100_000;
const MAX_FOLLOW_UP_FIXES = 8;

/** Keeps the fixes that remove their error and add no other. Fixes past `MAX_REREAD_CHARACTERS` are dropped. */
export function verifyFixes(
  text: string,
  errors: readonly Diagnostic[],
  getDiagnostics: (text: string) => Diagnostic[],
): Diagnostic[] {
  let characterCount = 0;
  const verifyFix = (error: Diagnostic, fix: Fix): Fix[] => {
    let fixedText = applyEdits(text, fix.edits);
    for (let step = 0; step <= MAX_FOLLOW_UP_FIXES && characterCount < MAX_REREAD_CHARACTERS; step++) {
      characterCount += fixedText.length;
      const [newError] = subtractErrors(getDiagnostics(fixedText), subtractErrors(errors, [error]));
      if (!newError) return [step === 0 ? fix : createFix(fix.title, computeMinimalEdit(text, fixedText))];
      // A value reports one error at a time (`10,000 hours`), and a new section may lack keys: fix those too.
      const isFollowUp = [error.code, 'not-a-number'].includes(newError.code) && newError.fixes.length > 0;
      if (!isFollowUp || (newError.fixes.length > 1 && newError.code !== 'missing-key')) break;
      fixedText = applyEdits(fixedText, newError.fixes[0].edits);
    }
    return [];
  };
  return errors.map((error) => ({ ...error, fixes: error.fixes.flatMap((fix) => verifyFix(error, fix)) }));
}

/** Multiset difference by message, since edits shift the spans. */
function subtractErrors(errors: readonly Diagnostic[], others: readonly Diagnostic[]): Diagnostic[] {
  const unmatched = others.map(({ message }) => message);
  return errors.filter(({ message }) => {
    const index = unmatched.indexOf(message);
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

function computeMinimalEdit(before: string, after: string): Edit {
  const minLength = Math.min(before.length, after.length);
  let [start, suffixLength] = [0, 0];
  while (start < minLength && before[start] === after[start]) start++;
  while (start + suffixLength < minLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
    suffixLength++;
  return { start, end: before.length - suffixLength, text: after.slice(start, after.length - suffixLength) };
}
