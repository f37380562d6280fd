import type { Section } from '../present/summary';
import { createElement, createParagraphs, ViewList, type View } from './dom';
import { ChartView } from './chart-view';
import { TableView } from './table-view';

/** A section's paragraphs, charts and tables. */
export class SectionBody {
  private readonly paragraphs = createElement('div');
  private readonly charts = new ViewList(() => new ChartView(), createElement('div', { class: 'charts' }));
  private readonly tables = new ViewList(() => new TableView());
  readonly root: HTMLElement;

  constructor(first: 'charts' | 'tables') {
    const parts = [this.charts.root, this.tables.root];
    this.root = createElement('div', {}, this.paragraphs, first === 'charts' ? parts : parts.reverse());
  }

  update(section: Section | undefined, pinned?: Section): void {
    this.paragraphs.replaceChildren(...createParagraphs(section?.paragraphs ?? []));
    this.charts.update(section?.charts ?? [], pinned?.charts);
    this.tables.update(section?.tables ?? []);
  }
}

export class SectionView implements View<Section> {
  private readonly heading = createElement('h2');
  private readonly body = new SectionBody('charts');
  readonly root = createElement('section', {}, this.heading, this.body.root);

  update(section: Section, pinned?: Section): void {
    this.heading.textContent = section.title;
    this.body.update(section, pinned);
  }

  dispose(): void {
    this.body.update(undefined);
  }
}
