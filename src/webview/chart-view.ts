import type { Chart } from '../present/chart';
import { convertChartToTable, renderTableCsv } from '../present/render/delimited';
import { Plot } from './chart/plot';
import { createButton, createElement, type View } from './dom';
import { sendMessage } from './host';
import { TableView } from './table-view';

/** A chart with its title, caption, data table and actions. */
export class ChartView implements View<Chart> {
  private chart?: Chart;
  private readonly title = createElement('h3');
  private readonly caption = createElement('figcaption');
  private readonly dataTable = new TableView();
  private readonly resetZoomButton = createButton('Reset zoom', 'quiet', '', () => this.plot.resetZoom());
  private readonly dataButton = createButton('Data', 'quiet', "Show the chart's data as a table", () =>
    this.toggleDataTable(),
  );
  private readonly plot: Plot = new Plot((isZoomed) => (this.resetZoomButton.hidden = !isZoomed));
  private readonly header = createElement('header', {}, this.title, this.resetZoomButton, this.dataButton, [
    createButton('CSV', 'quiet', "Save the chart's data as CSV", () => this.saveChart('csv')),
    createButton('PNG', 'quiet', 'Save the chart as a PNG image', () => this.saveChart('png')),
  ]);
  readonly root = createElement('figure', {}, this.header, this.plot.root, this.caption, this.dataTable.root);

  constructor() {
    this.resetZoomButton.hidden = true;
    this.dataTable.root.hidden = true;
    this.dataButton.ariaExpanded = 'false';
  }

  update(chart: Chart, pinned?: Chart): void {
    this.chart = chart;
    this.root.dataset.id = chart.id;
    this.title.textContent = chart.title;
    this.caption.textContent = chart.caption;
    this.plot.show(chart, pinned);
    this.updateDataTable();
  }

  dispose(): void {
    this.plot.dispose();
  }

  private toggleDataTable(): void {
    this.dataTable.root.hidden = !this.dataTable.root.hidden;
    this.dataButton.ariaExpanded = String(!this.dataTable.root.hidden);
    this.updateDataTable();
  }

  private updateDataTable(): void {
    if (this.chart && !this.dataTable.root.hidden) this.dataTable.update(convertChartToTable(this.chart));
  }

  private saveChart(format: 'csv' | 'png'): void {
    if (!this.chart) return;
    const content =
      format === 'csv' ? renderTableCsv(convertChartToTable(this.chart)) : this.plot.toPng(document.title);
    sendMessage({ type: 'save', name: this.chart.id, format, content });
  }
}
