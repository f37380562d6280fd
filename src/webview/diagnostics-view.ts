import { createButton, createElement } from './dom';
import { sendMessage } from './host';
import type { PanelDiagnostic, QuickFixId } from './messages';

const MAX_LISTED_DIAGNOSTICS = 20;

/** Lists the errors that prevent a result, or that make the displayed one stale. */
export class DiagnosticsView {
  readonly root = createElement('div', { class: 'mistakes', role: 'alert', hidden: '' });

  update(diagnostics: readonly PanelDiagnostic[], quickFixes: readonly QuickFixId[], heading: string): void {
    const omittedCount = diagnostics.length - MAX_LISTED_DIAGNOSTICS;
    const items = diagnostics.slice(0, MAX_LISTED_DIAGNOSTICS).map((each) => createListItem(each, quickFixes));
    if (omittedCount > 0) items.push(createElement('li', {}, `The Problems view lists ${omittedCount} more.`));
    this.root.hidden = diagnostics.length === 0;
    this.root.replaceChildren(createElement('strong', {}, heading), createElement('ul', {}, items));
  }
}

function createListItem({ line, message }: PanelDiagnostic, quickFixes: readonly QuickFixId[]): HTMLElement {
  if (line === null) return createElement('li', {}, message);
  const link = createButton(`Line ${line}`, 'quiet', 'Go to this line', () => sendMessage({ type: 'reveal', line }));
  return createElement('li', {}, link, ' ', message, createFixButtons(message, quickFixes));
}

/** Returns a row with one button per quick fix of the diagnostic `message`, or undefined if it has none. */
export function createFixButtons(message: string, quickFixes: readonly QuickFixId[]): HTMLElement | undefined {
  const createFixButton = (quickFix: QuickFixId): HTMLElement =>
    createButton(quickFix.title, 'secondary', 'Make this edit in the spec', () =>
      sendMessage({ type: 'fix', quickFix }),
    );
  const buttons = quickFixes.filter((quickFix) => quickFix.message === message).map(createFixButton);
  return buttons.length > 0 ? createElement('span', { class: 'fixes' }, buttons) : undefined;
}
