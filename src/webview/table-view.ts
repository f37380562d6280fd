import { clamp } from '../numerics/special';
import { isNumericColumn } from '../present/render/table-layout';
import { renderTableTsv } from '../present/render/delimited';
import type { Table } from '../present/summary';
import { createButton, createElement, type View } from './dom';
import { sendMessage } from './host';

/** A paginated table, so that the number of DOM rows is bounded. */
export class TableView implements View<Table> {
  private table: Table = { id: '', title: '', columns: [], rows: [] };
  private page = 1;
  private readonly title = createElement('h3');
  private readonly tableElement = createElement('table');
  private readonly pageInput = createElement('input', { type: 'number', min: '1', 'aria-label': 'Page' });
  private readonly pageCountLabel = createElement('span');
  private readonly previousButton = createButton('Previous', 'quiet', '', () => this.showPage(this.page - 1));
  private readonly nextButton = createButton('Next', 'quiet', '', () => this.showPage(this.page + 1));
  private readonly pager = createElement('div', { class: 'pager' });
  private readonly note = createElement('p', { class: 'note' });
  private readonly copyButton = createButton('Copy', 'quiet', 'Copy every row, ready to paste into a spreadsheet', () =>
    sendMessage({ type: 'copy', text: renderTableTsv(this.table) }),
  );
  readonly root = createElement('div', { class: 'table' }, [
    createElement('header', {}, this.title, this.copyButton),
    createElement('div', { class: 'scroller' }, this.tableElement),
    this.pager,
    this.note,
  ]);

  constructor(private readonly pageSize = 15) {
    this.pager.append('Page', this.pageInput, this.pageCountLabel, this.previousButton, this.nextButton);
    this.pageInput.addEventListener('change', () => this.showPage(Math.round(this.pageInput.valueAsNumber) || 1));
  }

  update(table: Table): void {
    this.table = table;
    this.title.textContent = table.title;
    this.note.textContent = table.note ?? '';
    this.tableElement.ariaLabel = table.title;
    this.showPage(this.page);
  }

  private showPage(page: number): void {
    const { columns, rows } = this.table;
    // A table of up to two pages is shown as one, which avoids the pager.
    const rowsPerPage = rows.length <= 2 * this.pageSize ? 2 * this.pageSize : this.pageSize;
    const pageCount = Math.max(1, Math.ceil(rows.length / rowsPerPage));
    this.page = clamp(page, 1, pageCount);
    const pageRows = rows.slice((this.page - 1) * rowsPerPage, this.page * rowsPerPage);
    this.tableElement.replaceChildren(...createHeadAndBody(columns, pageRows));
    this.pager.hidden = pageCount === 1;
    this.pageInput.valueAsNumber = this.page;
    this.pageInput.max = String(pageCount);
    this.pageCountLabel.textContent = `of ${pageCount} (${rows.length} rows)`;
    this.previousButton.ariaDisabled = String(this.page === 1);
    this.nextButton.ariaDisabled = String(this.page === pageCount);
  }
}

function createHeadAndBody(columns: string[], rows: string[][]): HTMLElement[] {
  const classes = columns.map((_, column) => (isNumericColumn({ rows }, column) ? 'number' : 'words'));
  const createRow = (tag: 'th' | 'td', cells: string[]): HTMLElement =>
    createElement('tr', {}, ...cells.map((cell, column) => createElement(tag, { class: classes[column] }, cell)));
  const bodyRows = rows.map((row) => createRow('td', row));
  return [createElement('thead', {}, createRow('th', columns)), createElement('tbody', {}, bodyRows)];
}
