import { sanitizeLine } from './sanitize';

type Attributes = Record<string, string | number>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Escapes `text` for HTML and SVG. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** Returns an element's markup. Escapes `attributes`; `children` must be escaped already. */
export function renderTag(name: string, attributes: Attributes, ...children: string[]): string {
  const serialized = Object.entries(attributes).map(
    ([key, value]) =>
      ` ${key}="${typeof value === 'number' ? roundCoordinate(value) : escapeMarkup(sanitizeLine(value))}"`,
  );
  return `<${name}${serialized.join('')}>${children.join('')}</${name}>`;
}

/** Returns an element that contains `text`, sanitized and escaped. */
export function renderTextTag(name: string, text: string, attributes: Attributes = {}): string {
  return renderTag(name, attributes, escapeMarkup(sanitizeLine(text)));
}

export function roundCoordinate(value: number): number {
  return Math.round(100 * value) / 100;
}
