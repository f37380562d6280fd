import type { Completion } from '../service/editing';

/**
 * Returns the `items` to show. The list opens automatically during typing and consumes the next Enter, so it must be
 * empty where Enter means a new line. `isTriggered` is true if a space or a brace opened it.
 */
export function filterCompletions(
  items: Completion[],
  text: string,
  offset: number,
  isTriggered: boolean,
): Completion[] {
  if (isTriggered) {
    const followsSeparator = /[:,{] ?$/.test(text.slice(Math.max(offset - 2, 0), offset));
    if (!followsSeparator) return [];
    return items.filter(({ kind, snippet }) => kind === 'key' || kind === 'column' || (kind === 'value' && !snippet));
  }
  const getPrefix = ({ span }: Completion): string => text.slice(span.start, offset);
  if (items.some((item) => !item.snippet && item.span.end === offset && getPrefix(item) === item.text)) return [];
  // A single letter is more often an undefined param than the start of a function name.
  return items.filter((item) => item.kind !== 'function' || getPrefix(item).length !== 1);
}
