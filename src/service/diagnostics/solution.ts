import type { Diagnostic } from '../../spec/diagnostic';
import * as control from './control';
import type { DiagnosticContext } from './helpers';
import { checkTestingNeverPays } from './testing-never-pays';
import { checkNearlyMinimax, checkPriorDecides, checkRandomization } from './prior';
import { checkTargetSlack } from './targets';
import { checkRateMtbfConfusion } from './what-if';
import { checkSlowerThanFixed } from './worst-case';

const SOLUTION_CHECKS = [
  control.checkUnboundedCost,
  control.checkFreeInformation,
  control.checkNoOptimalControl,
  control.checkUnprovedMinimum,
  checkTestingNeverPays,
  checkPriorDecides,
  checkRandomization,
  checkNearlyMinimax,
  checkTargetSlack,
  checkSlowerThanFixed,
  checkRateMtbfConfusion,
  control.checkUnboundedIntensity,
  control.checkConstantFallback,
  control.checkVaryingIntensity,
];

export function collectSolutionDiagnostics(context: DiagnosticContext): Diagnostic[] {
  return SOLUTION_CHECKS.flatMap((check) => check(context) ?? []);
}
