// What `import … from 'lodegraph'` gives. See docs/reference/library.md.
export { type ErrorCode, LodeError } from '../../core/errors.ts';
export type { Gap } from '../../core/graph/gaps.ts';
export type { Edge, EdgeType, FileGraph, Graph, NodeFact, NodeKind } from '../../core/graph/model.ts';
export { type AskOptions, Client, type ClientOptions, type Indexed } from './client.ts';
export { type MapOptions, mapSource, toSot } from './mapper.ts';
