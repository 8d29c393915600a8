/* A SCIP index and KLOC's calls data, as every reader gives them, whatever form they were stored in. */

export interface ScipIndex {
  /** The indexer's name, such as `scip-php`. */
  tool: string;
  documents: ScipDocument[];
  externalSymbols: SymbolInformation[];
  calls?: CallsData;
}

export interface ScipDocument {
  /** As the index spells it, which need not lie inside the project. */
  path: string;
  /** What its columns count. Absent when the index does not say. */
  encoding?: 'utf8' | 'utf16' | 'utf32';
  /** From the index, or from the file beside it. */
  text?: string;
  occurrences: Occurrence[];
  symbols: SymbolInformation[];
}

/** From 0, with an exclusive end. */
export type ScipRange = [line: number, column: number, endLine: number, endColumn: number];

export interface Occurrence {
  symbol: string;
  /** Bits: 1 definition, 2 import, 4 write. */
  roles: number;
  range: ScipRange;
  enclosing?: ScipRange;
}

export interface SymbolInformation {
  symbol: string;
  /** SCIP's number for it, or 0. */
  kind: number;
  signature?: string;
  documentation: string[];
  relationships: Relationship[];
}

export interface Relationship {
  symbol: string;
  isReference: boolean;
  isImplementation: boolean;
  isTypeDefinition: boolean;
}

/** Both lists keep their order, which is all that tells apart the records that share an id. */
export interface CallsData {
  calls: CallRecord[];
  values: ValueRecord[];
}

/** Lines count from 1 here, and columns from 0. */
export interface CallsLocation {
  file: string;
  line: number;
  column: number;
}

export interface CallRecord extends CallsLocation {
  id: string;
  kind: string;
  caller: string;
  /** Empty when it is unknown. */
  callee: string;
  returnType?: string;
  receiver?: string;
  /** An operator's operands and an array access's key are here too, in source order and without an expression. */
  arguments: CallArgument[];
}

export interface CallArgument {
  position: number;
  parameter?: string;
  value?: string;
  expression?: string;
}

export interface ValueRecord extends CallsLocation {
  id: string;
  kind: string;
  symbol?: string;
  type?: string;
  sourceCall?: string;
  sourceValue?: string;
}
