import type { Chart as ChartJs } from 'chart.js';
import { getTheme } from './theme';

const PIXEL_RATIO = 2;
const MARGIN_PX = 12;
const TITLE_HEIGHT_PX = 44;

/** Returns a base64 PNG of the chart as displayed, below `testTitle` and `title`, on the theme's background. */
export function renderChartPng(chartJs: ChartJs, testTitle: string, title: string): string {
  const { background, text, fontFamily } = getTheme();
  const canvas = document.createElement('canvas');
  canvas.width = PIXEL_RATIO * (chartJs.width + 2 * MARGIN_PX);
  canvas.height = PIXEL_RATIO * (chartJs.height + 2 * MARGIN_PX + TITLE_HEIGHT_PX);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(PIXEL_RATIO, PIXEL_RATIO);
  Object.assign(context, { fillStyle: text, font: `600 14px ${fontFamily}`, textBaseline: 'top' });
  context.fillText(testTitle, MARGIN_PX, MARGIN_PX, chartJs.width);
  context.font = `13px ${fontFamily}`;
  context.fillText(title, MARGIN_PX, MARGIN_PX + TITLE_HEIGHT_PX / 2, chartJs.width);

  setPixelRatio(chartJs, PIXEL_RATIO);
  context.drawImage(chartJs.canvas, MARGIN_PX, MARGIN_PX + TITLE_HEIGHT_PX, chartJs.width, chartJs.height);
  setPixelRatio(chartJs, undefined);
  return canvas.toDataURL('image/png').split(',')[1];
}

function setPixelRatio(chartJs: ChartJs, devicePixelRatio: number | undefined): void {
  chartJs.options.devicePixelRatio = devicePixelRatio;
  chartJs.resize();
}
