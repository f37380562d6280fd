import {
  BarController,
  BarElement,
  Chart as ChartJs,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
} from 'chart.js';
import annotationPlugin from 'chartjs-plugin-annotation';
import zoomPlugin, { type Point } from 'chartjs-plugin-zoom';
import type { Chart } from '../../present/chart';
import { HeatMapGrid } from '../../present/render/heat-map-grid';
import { createElement } from '../dom';
import { buildDatasets, PINNED_LABEL } from './datasets';
import { HeatMapLayer } from './heat-layer';
import { KEY_HELP, handleChartKey } from './keyboard';
import { buildLegendItems } from './legend';
import { buildChartOptions, type PlotConfig } from './options';
import { renderChartPng } from './png';
import { ChartTooltip } from './tooltip';
import { isOneDimensional } from './series-sampling';
import { getTheme, onThemeChange } from './theme';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(LinearScale, LogarithmicScale, Filler, Legend, annotationPlugin, zoomPlugin);

const plots = new Set<Plot>();
onThemeChange(() => plots.forEach((plot) => plot.invalidate()));

/** A chart on a canvas. It is redrawn at most once per animation frame, and only while it is in the viewport. */
export class Plot {
  private readonly canvas = createElement('canvas', {
    role: 'application',
    tabindex: '0',
    'aria-roledescription': 'chart',
    'aria-description': KEY_HELP,
  });
  private readonly tooltip = new ChartTooltip();
  readonly root = createElement('div', { class: 'plot' }, this.canvas, this.tooltip.root);
  private chart!: Chart;
  private pinned?: Chart;
  private chartJs?: ChartJs;
  private heatLayer: HeatMapLayer | null = null;
  private zoomRanges: PlotConfig['ranges'] = null;
  private cursor: Point | null = null;
  private readonly hiddenLabels = new Set<string>();
  private isVisible = false;
  private isDirty = false;
  private frameRequestId = 0;
  private readonly observer = new IntersectionObserver((entries) => {
    this.isVisible = entries[entries.length - 1].isIntersecting;
    if (this.isDirty) this.invalidate();
  });

  constructor(private readonly onZoomChange: (isZoomed: boolean) => void) {
    plots.add(this);
    this.observer.observe(this.root);
    this.canvas.addEventListener('pointermove', ({ offsetX: x, offsetY: y, buttons }) =>
      this.moveCursor(buttons ? null : { x, y }),
    );
    this.canvas.addEventListener('pointerleave', () => this.moveCursor(null));
    this.canvas.addEventListener('blur', () => this.moveCursor(null));
    this.canvas.addEventListener('dblclick', () => this.resetZoom());
    this.canvas.addEventListener('keydown', (event) => this.onKeyDown(event));
  }

  show(chart: Chart, pinned?: Chart): void {
    if (this.zoomRanges && !hasSameAxes(chart, this.chart)) this.setZoom(null);
    this.chart = chart;
    this.pinned = pinned && hasSameAxes(chart, pinned) && pinned.series.length > 0 ? pinned : undefined;
    this.root.classList.toggle('flat', isOneDimensional(chart));
    this.canvas.ariaLabel = `${chart.title}: ${isOneDimensional(chart) ? '' : `${chart.y.label} against `}${chart.x.label}`;
    this.invalidate();
  }

  invalidate(): void {
    this.isDirty = true;
    cancelAnimationFrame(this.frameRequestId);
    if (this.isVisible) this.frameRequestId = requestAnimationFrame(() => this.draw());
  }

  resetZoom(): void {
    this.chartJs?.resetZoom('none');
    this.setZoom(null);
    this.invalidate();
  }

  toPng(testTitle: string): string {
    return renderChartPng(this.draw(), testTitle, this.chart.title);
  }

  dispose(): void {
    plots.delete(this);
    cancelAnimationFrame(this.frameRequestId);
    this.observer.disconnect();
    this.chartJs?.destroy();
  }

  private draw(): ChartJs {
    const { chart, pinned, hiddenLabels } = this;
    this.isDirty = false;
    this.heatLayer = chart.heatMap ? new HeatMapLayer(new HeatMapGrid(chart.heatMap, chart)) : null;
    ChartJs.defaults.font.family = getTheme().fontFamily;
    const visibleSeries = chart.series.filter(({ label }) => !hiddenLabels.has(label));
    const datasets = visibleSeries.flatMap((series) => buildDatasets(series, false));
    if (pinned && !hiddenLabels.has(PINNED_LABEL))
      datasets.push(...pinned.series.flatMap((series) => buildDatasets(series, true)));
    // Chart.js draws the first dataset on top. Later series must be on top, or a solid line would hide a dashed one.
    datasets.reverse();
    const options = buildChartOptions({
      chart,
      ranges: this.zoomRanges ?? this.heatLayer?.grid.extent ?? null,
      legend: buildLegendItems(chart, pinned !== undefined, this.heatLayer, hiddenLabels),
      onLegendClick: (label) => this.toggleSeries(label),
      onZoom: () => this.storeZoom(),
    });
    if (this.chartJs) {
      this.chartJs.data.datasets = datasets;
      this.chartJs.options = options;
      this.chartJs.update('none');
    } else {
      const heatMap = { id: 'heatMap', beforeDatasetsDraw: (chartJs: ChartJs) => this.heatLayer?.draw(chartJs) };
      this.chartJs = new ChartJs(this.canvas, { type: 'line', data: { datasets }, options, plugins: [heatMap] });
    }
    this.moveCursor(this.cursor);
    return this.chartJs;
  }

  private toggleSeries(label: string): void {
    const isSeries = label === PINNED_LABEL || this.chart.series.some((series) => series.label === label);
    if (!this.hiddenLabels.delete(label) && isSeries) this.hiddenLabels.add(label);
    this.invalidate();
  }

  private storeZoom(): void {
    const { x, y } = (this.chartJs as ChartJs).scales;
    this.setZoom({ x: { min: x.min, max: x.max }, y: { min: y.min, max: y.max } });
  }

  private setZoom(zoomRanges: PlotConfig['ranges']): void {
    this.zoomRanges = zoomRanges;
    this.onZoomChange(zoomRanges !== null);
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (!this.chartJs || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === '0') return this.resetZoom();
    if (event.key === 'Escape') return this.moveCursor(null);
    const cursor = handleChartKey(event, this.chartJs, this.cursor);
    if (!cursor) return;
    event.preventDefault();
    this.moveCursor(cursor);
  }

  private moveCursor(cursor: Point | null): void {
    const { chartJs, chart, heatLayer } = this;
    this.cursor = cursor;
    if (!cursor || !chartJs) return this.tooltip.hide();
    const series = chart.series.filter(({ label }) => !this.hiddenLabels.has(label));
    this.tooltip.show({ chartJs, chart, heatLayer, series }, cursor);
  }
}

function hasSameAxes(left: Chart, right: Chart): boolean {
  return (['x', 'y'] as const).every(
    (axis) => left[axis].label === right[axis].label && !left[axis].logarithmic === !right[axis].logarithmic,
  );
}
