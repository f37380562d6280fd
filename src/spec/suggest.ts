import { distance } from 'fastest-levenshtein';

/** Bounds the cost of Levenshtein distance, which is the product of the two lengths. */
const MAX_WORD_LENGTH = 100;

/** Returns the candidate closest to `input` within 0 to 2 edits (by length), ignoring case and separators. */
export function findClosestMatch<T extends string>(input: string, candidates: Iterable<T>): T | undefined {
  if (input.length > MAX_WORD_LENGTH) return undefined;
  const word = normalizeWord(input);
  let best: T | undefined;
  let bestDistance = word.length < 3 ? 1 : word.length < 5 ? 2 : 3;
  for (const candidate of candidates) {
    const normalized = normalizeWord(candidate);
    if (Math.abs(normalized.length - word.length) >= bestDistance) continue;
    const editDistance = distance(word, normalized);
    // A transposition counts as one edit.
    const typoCount = editDistance === 2 && sortCharacters(word) === sortCharacters(normalized) ? 1 : editDistance;
    if (typoCount < bestDistance) [best, bestDistance] = [candidate, typoCount];
  }
  return best;
}

export function normalizeWord(word: string): string {
  const lowerCase = word.normalize('NFKC').toLowerCase();
  return lowerCase.replace(/[\s_\-“”‘’]/g, '');
}

function sortCharacters(word: string): string {
  return [...word].sort().join('');
}
