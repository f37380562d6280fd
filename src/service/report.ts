import { buildReportMetadata } from '../present/report-metadata';
import { describeMethod } from '../present/method';
import { renderHtmlReport } from '../present/render/report-html';
import { renderMarkdownReport, type RenderedReport } from '../present/render/report-markdown';
import type { SolvedSpec } from '../present/solved-spec';
import { listCitedSources } from '../present/citations';
import { buildSections, buildSummary } from '../present/summarize';
import type { ProgressCallback, ReportOptions } from './job';
import { buildSweepResult } from './sweep/result';
import { VERSION } from './version';

/** Matches the generator notice: a Markdown line, an HTML paragraph or an SVG description. */
const GENERATOR_PATTERN = /(^|^<p>|<desc>)Made with Seqtest \d[\w.+-]*\.(\r?$|<\/(p|desc)>)/m;

/** Renders the plan and its verdict as one document, plus any chart files for the same directory. */
export function renderReport(
  solved: SolvedSpec,
  specText: string,
  { format, name }: ReportOptions,
  progress?: ProgressCallback,
): RenderedReport {
  const sweepSections =
    solved.spec.sweep.length > 0 ? [buildSweepResult(solved.spec, undefined, progress).section] : [];
  const method = describeMethod(solved);
  const report = {
    summary: buildSummary(solved, [...buildSections(solved), ...sweepSections]),
    metadata: buildReportMetadata(solved, new Date().toLocaleDateString('en-GB', { dateStyle: 'long' })),
    specText,
    method,
    sources: listCitedSources(method),
    version: VERSION,
  };
  return format === 'html' ? { content: renderHtmlReport(report), files: [] } : renderMarkdownReport(report, name);
}

/** Returns whether `text` is a generated report or chart, and so may be overwritten. */
export function isGeneratedReport(text: string): boolean {
  return GENERATOR_PATTERN.test(text);
}
