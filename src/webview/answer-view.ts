import type { Summary } from '../present/summary';
import { createFixButtons } from './diagnostics-view';
import { createElement, createParagraphs } from './dom';
import type { QuickFixId } from './messages';
import { createKeyFigure, createPinnedFormatter } from './quantities';
import { TableView } from './table-view';

/** Small enough that the key figures stay in the viewport. */
const PLAN_PAGE_SIZE = 8;

/** The top section: the verdict, warnings, the rule with its plan table, the key figures and notes. */
export class AnswerView {
  private readonly title = createElement('h1');
  private readonly verdict = createElement('p', { class: 'verdict', role: 'status' });
  private readonly rule = createElement('div', { class: 'rule' });
  private readonly plan = new TableView(PLAN_PAGE_SIZE);
  private readonly pinnedRule = createElement('p', { class: 'pinned' });
  private readonly notices = { warning: createElement('div'), information: createElement('div') };
  private readonly keyFigures = createElement('dl', { class: 'key-figures' });
  readonly root = createElement('section', { id: 'answer', 'data-nav': 'Answer' }, [
    this.title,
    this.verdict,
    this.notices.warning,
    this.rule,
    this.plan.root,
    this.pinnedRule,
    this.keyFigures,
    this.notices.information,
  ]);

  update(summary: Summary, quickFixes: readonly QuickFixId[], pinned?: Summary): void {
    this.title.textContent = summary.title;
    // Screen readers announce every write to a `status` element, even if the text is unchanged.
    const verdict = summary.verdict ?? '';
    if (this.verdict.textContent !== verdict) this.verdict.replaceChildren(...emphasizeFirstSentence(verdict));
    this.verdict.dataset.tone = summary.verdictTone ?? '';
    this.plan.root.hidden = !summary.plan;
    if (summary.plan) this.plan.update(summary.plan);
    this.rule.replaceChildren(...createParagraphs(summary.rule));
    this.pinnedRule.textContent = pinned ? `Pinned: ${pinned.headline}` : '';
    for (const container of Object.values(this.notices)) container.replaceChildren();
    for (const { severity, text } of summary.notices) {
      const fixButtons = createFixButtons(text, quickFixes);
      this.notices[severity].append(createElement('p', { class: `notice ${severity}` }, text, fixButtons));
    }
    const formatPinned = pinned && createPinnedFormatter(pinned);
    this.keyFigures.replaceChildren(...summary.keyQuantities.map((figure) => createKeyFigure(figure, formatPinned)));
  }
}

function emphasizeFirstSentence(text: string): (HTMLElement | string)[] {
  const [first] = text.split(/(?<=\.) /, 1);
  return text ? [createElement('strong', {}, first), text.slice(first.length)] : [];
}
