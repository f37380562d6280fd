import { getGaussLegendreRule } from '../../../numerics/quadrature';
import type { Mesh } from '../../model/grid';

const MAX_PANEL_WIDTH_SDS = 4;
/** Cap on the step SD, in log odds, so that e^y stays smooth enough over a panel. */
const MAX_SD = 1.5;

/** Adds Gauss-Legendre nodes on [`from`, `to`], accurate to about 1e-6 for steps of `sd`. A narrow band gets two. */
export function addBandNodes(mesh: Pick<Mesh, 'add'>, from: number, to: number, sd: number): void {
  const widthSds = (to - from) / Math.min(sd, MAX_SD);
  if (!(widthSds > 0)) return;
  const panelCount = Math.ceil(widthSds / MAX_PANEL_WIDTH_SDS);
  const halfWidth = (to - from) / (2 * panelCount);
  const { nodes, weights } = getGaussLegendreRule(Math.ceil(1.4 + (2.2 * widthSds) / panelCount));
  for (let panel = 0; panel < panelCount; panel++) {
    nodes.forEach((node, index) => mesh.add(from + halfWidth * (2 * panel + 1 + node), halfWidth * weights[index]));
  }
}
