// What `import … from 'lodegraph'` gives. See docs/reference/library.md.
export { type ErrorCode, LodeError } from './base/errors.ts';
export type { Gap } from './graph/gaps.ts';
export type { Edge, EdgeType, FileGraph, Graph, NodeFact, NodeKind } from './graph/model.ts';
export { type AskOptions, Client, type ClientOptions, type Indexed } from './library/client.ts';
export { type MapOptions, mapSource, toSot } from './library/mapper.ts';
