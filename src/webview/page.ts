import type { ResultQuantity, Summary } from '../present/summary';
import type { AnalysisDepth } from '../service/job';
import { AnswerView } from './answer-view';
import { createButton, createElement, ViewList } from './dom';
import { getSavedState, saveState, sendMessage } from './host';
import type { HostMessage, PanelDiagnostic, QuickFixId } from './messages';
import { DiagnosticsView } from './diagnostics-view';
import { Navigation } from './navigation';
import { addPlaceholders, buildQuantityTable } from './quantities';
import { SectionView } from './section-view';
import { SimulationView } from './simulation-view';
import { SliderPanel } from './sliders';
import { SweepView } from './sweep-view';
import { TableView } from './table-view';
import { setProgress } from './task-view';

/**
 * The root view: dispatches each message to the child views, and stores the displayed and the pinned summary.
 * The body's `data-state` is `solving`, `brief`, `dragging`, `full` or `broken`, for styles and tests.
 */
export class ResultPage {
  private summary: Summary | undefined;
  private quickFixes: QuickFixId[] = [];
  private pinned = getSavedState().pinned;
  private readonly diagnosticsView = new DiagnosticsView();
  private readonly answer = new AnswerView();
  private readonly sections = new ViewList(() => new SectionView());
  private readonly sweep = new SweepView();
  private readonly simulation = new SimulationView();
  private readonly allFigures = new TableView(100);
  private readonly sliders = new SliderPanel();
  private readonly result = createElement('fieldset', {}, [
    this.answer.root,
    this.sweep.root,
    this.sections.root,
    this.simulation.root,
    createElement('section', { id: 'figures' }, createElement('h2', {}, 'All figures'), this.allFigures.root),
  ]);
  private readonly main = createElement('main', { hidden: '' }, this.result);
  private readonly navigation = new Navigation(this.main);
  private readonly pinButton = createButton('Pin', 'secondary', 'Keep this result to compare with the next', () =>
    this.togglePin(),
  );
  private readonly exportButton = createButton('Export…', 'secondary', 'Export a report', () =>
    sendMessage({ type: 'export' }),
  );
  private readonly toolbar = createElement('div', { class: 'toolbar', hidden: '' });
  private readonly progress = createElement('progress');

  constructor(private readonly body: HTMLElement) {
    this.toolbar.append(this.navigation.root, this.pinButton, this.exportButton);
    const indicator = createElement('div', { class: 'solving' }, createElement('label', {}, 'Solving…', this.progress));
    body.append(this.toolbar, indicator, this.diagnosticsView.root, this.main, this.sliders.root);
    this.body.dataset.state = 'solving';
    this.renderAll();
  }

  handleMessage(message: HostMessage): void {
    switch (message.type) {
      case 'spec':
        return saveState({ uri: message.uri });
      case 'summary':
        return this.showSummary(message.summary, message.depth, message.quickFixes);
      case 'sections':
        if (!this.summary || this.result.disabled) return;
        this.summary = { ...this.summary, sections: message.sections };
        this.body.dataset.state = 'dragging';
        return this.renderSections();
      case 'diagnostics': {
        const heading = `The spec${this.sliders.hasOverrides ? ", with the sliders' values," : ''} cannot be solved:`;
        return this.showDiagnostics(message.diagnostics, message.quickFixes, heading);
      }
      case 'solving':
        this.body.dataset.state = message.isAnswerCurrent ? 'brief' : 'solving';
        return setProgress(this.progress, message.progress);
      case 'overrides':
        return this.sliders.setOverrides(message.overrides);
      case 'inputError':
        return this.sliders.showInputError(message.name, message.reason);
      case 'simulation':
        return this.simulation.update(message.state);
      case 'sweep':
        return this.sweep.update(message.state);
    }
  }

  /** Called when the extension host is blocked or has exited. VS Code does not reconnect a page to a restarted host. */
  showDisconnected(): void {
    const message = 'Seqtest is not answering. If it was restarted, close this panel and run "Seqtest: Solve" again.';
    this.showDiagnostics([{ line: null, message }], [], '');
  }

  private showSummary(summary: Summary, depth: AnalysisDepth, quickFixes: QuickFixId[]): void {
    const previous = this.summary;
    this.quickFixes = quickFixes;
    this.setDiagnostics([], [], '');
    if (depth === 'brief' && previous) {
      this.summary = fillBriefSummary(summary, previous);
      this.renderAnswer();
    } else {
      this.summary = summary;
      this.renderAll();
    }
    this.body.dataset.state = depth;
  }

  private showDiagnostics(diagnostics: PanelDiagnostic[], quickFixes: QuickFixId[], heading: string): void {
    const wasStale = this.result.disabled;
    this.setDiagnostics(diagnostics, quickFixes, this.summary ? `Stale result. ${heading}` : heading);
    this.body.dataset.state = 'broken';
    if (wasStale) return;
    this.summary &&= omitRunResults(this.summary);
    this.renderAll();
  }

  /** Marks the result as stale if `diagnostics` is non-empty, which disables pinning, copying and saving. */
  private setDiagnostics(diagnostics: PanelDiagnostic[], quickFixes: QuickFixId[], heading: string): void {
    const isStale = diagnostics.length > 0;
    this.diagnosticsView.update(diagnostics, quickFixes, heading);
    this.main.classList.toggle('stale', isStale);
    this.result.disabled = this.exportButton.disabled = isStale;
    this.pinButton.disabled = isStale && !this.pinned;
    this.sliders.setCanApply(!isStale);
  }

  private togglePin(): void {
    this.pinned = this.pinned ? undefined : this.summary;
    saveState({ pinned: this.pinned });
    this.pinButton.disabled = this.result.disabled;
    this.renderAll();
  }

  private renderAll(): void {
    this.pinButton.textContent = this.pinned ? 'Unpin' : 'Pin';
    this.renderAnswer();
    this.renderSections();
    if (this.summary) this.allFigures.update(buildQuantityTable(this.summary, this.pinned));
  }

  private renderAnswer(): void {
    const { summary, pinned } = this;
    if (!summary) return;
    this.main.hidden = this.toolbar.hidden = false;
    document.title = summary.title;
    this.answer.update(summary, this.quickFixes, pinned);
    this.sliders.setParams(summary.params);
  }

  private renderSections(): void {
    if (!this.summary) return;
    const { sections, canSimulate, canSweep, thetaLabel } = this.summary;
    this.sections.update(sections, this.pinned?.sections);
    this.simulation.root.hidden = !canSimulate;
    this.simulation.setThetaLabel(thetaLabel);
    this.sweep.root.hidden = !canSweep;
    this.navigation.update();
  }
}

/** Returns `brief` with the sections of `previous`, and with placeholders for the values that a brief solve omits. */
function fillBriefSummary(brief: Summary, { plan, keyQuantities, quantities, sections }: Summary): Summary {
  return {
    ...brief,
    plan: brief.plan ?? (plan && { ...plan, rows: plan.rows.map((row) => row.map(() => '…')) }),
    keyQuantities: addPlaceholders(brief.keyQuantities, keyQuantities),
    quantities: addPlaceholders(brief.quantities, quantities),
    sections,
  };
}

/** Returns the part of `summary` that may be shown as stale. The verdict may not: users act on it at a glance. */
function omitRunResults(summary: Summary): Summary {
  const isDesignQuantity = ({ path }: ResultQuantity): boolean => !path.startsWith('run.');
  return {
    ...summary,
    verdict: null,
    notices: [],
    keyQuantities: summary.keyQuantities.filter(isDesignQuantity),
    quantities: summary.quantities.filter(isDesignQuantity),
    sections: summary.sections.filter(({ id }) => !id.startsWith('run')),
  };
}
