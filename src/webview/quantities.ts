import { formatQuantity } from '../present/render/quantities';
import type { ResultQuantity, Summary, Table } from '../present/summary';
import { createElement } from './dom';

/**
 * Returns `brief` plus a placeholder for each quantity of `previous` that a brief solve omits, so that the layout is
 * stable during a drag and no value of an earlier design is shown.
 */
export function addPlaceholders(
  brief: readonly ResultQuantity[],
  previous: readonly ResultQuantity[],
): ResultQuantity[] {
  const byPath = new Map(previous.map((quantity) => [quantity.path, { ...quantity, text: '…' }]));
  for (const quantity of brief) byPath.set(quantity.path, quantity);
  return [...byPath.values()];
}

/** Formats the pinned result's value of `quantity`, with its unit if that differs. */
type PinnedFormatter = (quantity: ResultQuantity) => string;

export function createPinnedFormatter(pinned: Summary): PinnedFormatter {
  const quantities = getAllQuantities(pinned);
  return ({ path, unit }) => {
    const match = quantities.find((quantity) => quantity.path === path);
    if (!match) return '–';
    return match.unit === unit ? match.text : formatQuantity(match);
  };
}

export function createKeyFigure(quantity: ResultQuantity, formatPinned?: PinnedFormatter): HTMLElement {
  const value = createElement('span', { class: 'value' }, quantity.text);
  return createElement('div', { title: quantity.explanation, 'data-path': quantity.path }, [
    createElement('dt', {}, quantity.label),
    createElement('dd', {}, value, ' ', createElement('span', { class: 'unit' }, quantity.unit)),
    formatPinned && createElement('dd', { class: 'pinned' }, `pinned: ${formatPinned(quantity)}`),
  ]);
}

export function buildQuantityTable(summary: Summary, pinned?: Summary): Table {
  const columns = ['Figure', 'Value', ...(pinned ? ['Pinned'] : []), 'Meaning'];
  const formatters = pinned ? [formatQuantity, createPinnedFormatter(pinned)] : [formatQuantity];
  const rows = getAllQuantities(summary).map((quantity) => [
    quantity.label,
    ...formatters.map((format) => format(quantity)),
    quantity.explanation,
  ]);
  return { id: 'quantities', title: '', columns, rows };
}

function getAllQuantities({ keyQuantities, quantities }: Summary): ResultQuantity[] {
  return [...keyQuantities, ...quantities];
}
