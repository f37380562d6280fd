// Editing features, independent of the transport. Positions are UTF-16 offsets into the text.
export { readSpecSource, type SpecSource } from '../../spec/read';
export { getInlayHints, getCodeLens, getOutline, type OutlineItem } from './annotations';
export { prepareCompletion, type Completion } from './completion';
export { getHover } from './hover';
export { findParamReferenceAt, findParamReferences, renameParam } from './params';
