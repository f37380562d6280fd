import type { ResultQuantity } from '../summary';

export function formatQuantity({ text, unit }: ResultQuantity): string {
  return unit ? `${text} ${unit}` : text;
}
