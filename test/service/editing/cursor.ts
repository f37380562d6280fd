/** Returns `marked` without its cursor marker ‸, and the marker's offset. */
export function parseCursorMarker(marked): [string, number] {
  return [marked.replace('‸', ''), marked.indexOf('‸')];
}
