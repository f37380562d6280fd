import { color } from 'chart.js/helpers';
import { clamp } from '../../numerics/special';
import type { ColorRole } from '../../present/chart';

/** The colors of media/panel.css, read from the computed style because a canvas cannot use CSS variables. */
interface Theme {
  text: string;
  grid: string;
  background: string;
  fontFamily: string;
  palette: Record<Exclude<ColorRole, number>, string>;
  gradient: string[];
}

let cachedTheme: Theme | undefined;

export function getTheme(): Theme {
  if (cachedTheme) return cachedTheme;
  const style = getComputedStyle(document.body);
  const readVariable = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  const [h0, h1, main, accent, muted] = ['h0', 'h1', 'main', 'accent', 'muted'].map(readVariable);
  return (cachedTheme = {
    text: readVariable('text'),
    grid: readVariable('grid'),
    background: readVariable('background'),
    fontFamily: style.fontFamily,
    palette: { h0, h1, main, accent, muted },
    gradient: readVariable('gradient').split(/\s+/),
  });
}

/** VS Code changes theme by rewriting the variables on the root element. */
export function onThemeChange(listener: () => void): void {
  new MutationObserver(() => {
    cachedTheme = undefined;
    listener();
  }).observe(document.documentElement, { attributeFilter: ['style'] });
}

export function resolveColor(role: ColorRole, opacity = 1): string {
  const { palette, gradient } = getTheme();
  if (typeof role !== 'number') return applyOpacity(palette[role], opacity);
  const position = clamp(role, 0, 1) * (gradient.length - 1);
  const stopIndex = Math.min(Math.floor(position), gradient.length - 2);
  const mixed = color(gradient[stopIndex + 1]).mix(color(gradient[stopIndex]), position - stopIndex);
  return mixed.alpha(opacity).rgbString() as string;
}

export function applyOpacity(cssColor: string, opacity: number): string {
  const faded = color(cssColor).clearer(1 - opacity);
  return faded.rgbString() as string;
}
