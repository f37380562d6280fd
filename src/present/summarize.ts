import { describeDeviations, withAppliedPlan } from './applied-plan';
import { buildControlPolicySection, buildPriceSection } from './control/index';
import { buildPlanSection, buildRuleTable, describeRule } from './design-rule';
import { formatHeadline } from './headline';
import { buildQuantities } from './quantities';
import { buildDurationSection } from './sections/duration';
import { buildEstimateSection } from './sections/estimate';
import { buildRunSection } from './sections/run';
import { buildOcSection } from './sections/operating-characteristics';
import { buildValueSection } from './sections/value';
import type { SolvedSpec } from './solved-spec';
import type { Section, Summary } from './summary';
import { describeVerdict } from './verdict';
import { createTerminology } from './terminology';

/** Builds the text and quantities. The charts and tables in `sections` are slower, and come from `buildSections`. */
export function buildSummary(solved: SolvedSpec, sections: Section[] = []): Summary {
  const { spec, solution, run, diagnostics } = solved;
  const applied = withAppliedPlan(solved);
  const terms = createTerminology(spec);
  return {
    title: spec.title ?? terms.model.title,
    headline: formatHeadline(solved),
    rule: [...describeRule(applied), ...describeDeviations(solved)],
    plan: buildRuleTable(applied),
    verdict: run && describeVerdict(run, solved),
    verdictTone: run && (run.result.verdict === 'continue' ? 'muted' : run.result.verdict),
    notices: diagnostics.flatMap(({ severity, message: text }) => (severity === 'error' ? [] : [{ severity, text }])),
    ...buildQuantities(solved),
    sections,
    params: [...spec.params].map(([name, value]) => ({ name, value })),
    thetaLabel: terms.thetaLabel,
    canSimulate: solution.design !== null,
    canSweep: spec.sweep.length > 0,
  };
}

export function buildSections(solved: SolvedSpec): Section[] {
  const { solution, run } = solved;
  const { design, problem } = solution;
  const valueSection = design?.isBayes ? buildValueSection(solved, design) : null;
  return [
    run && buildRunSection(run, solved),
    run && buildEstimateSection(run.result, solved.spec),
    buildPlanSection(solved),
    buildControlPolicySection(solved),
    // With error targets the costs are only implied, so `valueSection` goes last.
    problem.targets ? null : valueSection,
    buildPriceSection(solution),
    design?.plan && buildDurationSection(solved, design, design.plan),
    design && buildOcSection(solved, design),
    problem.targets && valueSection,
  ].flatMap((section) => section ?? []);
}
