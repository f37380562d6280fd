/** `undefined` and `false` are omitted, so that a child can be conditional. */
type Child = Node | string | undefined | false;
type ButtonKind = 'primary' | 'secondary' | 'quiet';

/** An array in `children` is flattened. A string becomes a text node, so user text is never parsed as markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== undefined && child !== false));
  return node;
}

/** An empty `tooltip` is omitted. */
export function createButton(label: string, kind: ButtonKind, tooltip: string, onClick: () => void): HTMLButtonElement {
  const node = createElement('button', { type: 'button', class: kind, ...(tooltip && { title: tooltip }) }, label);
  node.addEventListener('click', onClick);
  return node;
}

export function createParagraphs(texts: readonly string[]): HTMLElement[] {
  return texts.map((text) => createElement('p', {}, text));
}

export interface View<Item> {
  readonly root: HTMLElement;
  /** `pinned` is the item with the same `id` in the pinned result, if any. */
  update(item: Item, pinned?: Item): void;
  dispose?(): void;
}

/** A list with one view per item `id`. Views are reused across updates, which preserves focus, zoom and paging. */
export class ViewList<Item extends { id: string }> {
  private readonly views = new Map<string, View<Item>>();

  constructor(
    private readonly createView: (item: Item) => View<Item>,
    readonly root = createElement('div'),
  ) {}

  update(items: readonly Item[], pinnedItems?: readonly Item[]): void {
    const itemsById = new Map(items.map((item) => [item.id, item]));
    for (const [id, view] of this.views) {
      if (itemsById.has(id)) continue;
      view.dispose?.();
      view.root.remove();
      this.views.delete(id);
    }
    [...itemsById].forEach(([id, item], index) => {
      const view = this.views.get(id) ?? this.createView(item);
      this.views.set(id, view);
      const currentChild = this.root.children.item(index);
      if (currentChild !== view.root) this.root.insertBefore(view.root, currentChild);
      const pinned = pinnedItems?.find((candidate) => candidate.id === id);
      view.update(item, pinned);
    });
  }
}
