import { formatPercent } from '../../numerics/format';
import { createNote } from './constructors';
import type { SolutionCheck } from './helpers';

/** Smallest slack that is reported, relative to the target. Discrete plans nearly always have slightly less. */
const MIN_RELATIVE_SLACK = 0.03;

export const checkTargetSlack: SolutionCheck = ({ document, solution: { problem, design } }) => {
  if (!problem.targets || !design) return null;
  const errors = [
    { name: 'false alarms', actual: design.performance.h0.errorProbability ?? 0, target: problem.targets.falseAlarm },
    { name: 'misses', actual: design.performance.h1.errorProbability ?? 0, target: problem.targets.miss },
  ];
  const slackErrors = errors.filter(({ actual, target }) => actual <= target * (1 - MIN_RELATIVE_SLACK));
  if (slackErrors.length === 0) return null;
  const margins = slackErrors.map(
    ({ name, actual, target }) =>
      `${name} are ${formatPercent(actual, 4)} against ${formatPercent(target, 4)} (${formatPercent(target - actual, 2)} to spare)`,
  );
  const [isDiscrete, restrictsStopping] = [design.plan?.model.isDiscrete, problem.stopEarly !== 'both'];
  const prefix = isDiscrete && !restrictsStopping ? 'Counts are whole numbers, so this' : 'This';
  const suggestion =
    restrictsStopping && !isDiscrete && problem.schedule.kind !== 'continuous'
      ? ' With so late a deadline, the fastest plan has a last limit that is hard to reach. A smaller target, or an earlier deadline, brings it in at little cost.'
      : '';
  const message = `${prefix} plan does better than its targets: ${margins.join(', and ')}.${suggestion}`;
  return createNote('targets-beaten', document.getSpan('targets'), message);
};
