/* Writes a hand-made index in each form that `readIndexFile` takes. */

import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import protobuf from 'protobufjs';
import type {
  CallRecord,
  CallsData,
  CallsLocation,
  Occurrence,
  ScipDocument,
  ScipIndex,
  ScipRange,
  SymbolInformation,
  ValueRecord,
} from '../../src/extract/formats/scip.ts';
import { SCIP_SCHEMA } from '../../src/extract/formats/scip-schema.ts';
import type { SotFile } from '../../src/extract/formats/sot.ts';
import { scratchFolder } from './repository.ts';

/** `list` is the older form of 3 or 4 numbers, and `typed` the messages that replace it. */
type RangeForm = 'list' | 'typed';

const INDEX = protobuf.parse(SCIP_SCHEMA, { keepCase: true }).root.lookupType('Index');
const ENCODINGS = { utf8: 1, utf16: 2, utf32: 3 };

/** The protobuf, which has no room for `index.calls`. */
export function encodeScip(index: ScipIndex, ranges: RangeForm = 'list'): Buffer {
  return Buffer.from(INDEX.encode(scipFields(index, ranges)).finish());
}

export function encodeIndexJson(index: ScipIndex, ranges: RangeForm = 'list'): string {
  const calls = index.calls && callsFields(index.calls);
  return JSON.stringify({ version: '4.0', scip: scipFields(index, ranges), ...calls });
}

export function encodeCallsJson(calls: CallsData): string {
  return JSON.stringify({ version: '3.0', project_root: '/project', ...callsFields(calls) });
}

export function encodeKloc(index: ScipIndex): Buffer {
  return zip({ 'index.scip': encodeScip(index), ...(index.calls && { 'calls.json': encodeCallsJson(index.calls) }) });
}

export function zip(files: Record<string, string | Buffer>, level: 0 | 6 = 6): Buffer {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level, mtime: '2020-01-01T12:00' }));
}

export function gzip(content: string | Buffer): Buffer {
  return gzipSync(content);
}

/** Writes files to a new folder, and gives the path of the first. */
export function saved(files: Record<string, string | Buffer>): string {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return path.join(folder, Object.keys(files)[0]);
}

export function scipIndex(documents: ScipDocument[], rest: Partial<ScipIndex> = {}): ScipIndex {
  return { tool: 'scip-php', documents, externalSymbols: [], ...rest };
}

export function scipDocument(path: string, rest: Partial<ScipDocument> = {}): ScipDocument {
  return { path, occurrences: [], symbols: [], ...rest };
}

export function symbolInformation(symbol: string, rest: Partial<SymbolInformation> = {}): SymbolInformation {
  return { symbol, kind: 0, documentation: [], relationships: [], ...rest };
}

/** Uses every field once. It is for the readers, and makes no sense as a program. */
export function sampleIndex(): Required<ScipIndex> {
  const [cart, add, base] = ['Cart#', 'Cart#add().', 'Base#'].map((name) => `scip-php composer a/shop 1.0 ${name}`);
  const at = (line: number) => ({ id: `Cart.php:${line}:8`, file: 'Cart.php', line, column: 8 });
  const operator = (kind: string, ...positions: number[]) => ({
    ...at(9),
    kind,
    caller: add,
    callee: '',
    arguments: positions.map((position) => ({ position, value: at(position + 1).id })),
  });
  const relationships = [
    { symbol: base, isReference: true, isImplementation: false, isTypeDefinition: false },
    { symbol: base, isReference: false, isImplementation: true, isTypeDefinition: true },
  ];
  const argument = { position: 0, parameter: `${add}($item)`, value: at(3).id, expression: '"é面😀\\"},{"id"\\' };
  return {
    tool: 'scip-php',
    documents: [
      scipDocument('Cart.php', {
        encoding: 'utf8',
        occurrences: [
          { symbol: cart, roles: 1, range: [0, 0, 0, 4], enclosing: [0, 0, 12, 1] },
          { symbol: add, roles: 1, range: [2, 20, 2, 23], enclosing: [2, 4, 2, 40] },
          { symbol: base, roles: 0, range: [3, 8, 4, 2] },
        ],
        symbols: [
          symbolInformation(cart, { kind: 7, signature: 'class Cart', documentation: ['é面😀'], relationships }),
        ],
      }),
      scipDocument('b.ts', { encoding: 'utf16', text: 'export {};\n' }),
      scipDocument('c.py', { encoding: 'utf32' }),
      scipDocument('../outside.php'),
    ],
    externalSymbols: [symbolInformation(base)],
    calls: {
      calls: [
        {
          ...at(5),
          kind: 'method',
          caller: add,
          callee: add,
          returnType: cart,
          receiver: at(4).id,
          arguments: [argument],
        },
        { ...at(6), kind: 'constructor', caller: add, callee: cart, arguments: [{ position: 1 }] },
        operator('access_array', 0),
        operator('coalesce', 1),
        operator('ternary', 0, 1),
        operator('ternary_full', 0, 1, 2),
        operator('match', 0, 1, 2, 3),
      ],
      values: [
        { ...at(4), kind: 'local', symbol: `${add}local$cart@4`, type: cart, sourceValue: at(3).id },
        { ...at(5), kind: 'result', sourceCall: at(5).id },
      ],
    },
  };
}

export function sampleSot(): SotFile {
  const range = { start_line: 1, start_col: 6, end_line: 1, end_col: 10 };
  const common = { file: 'Cart.php', enclosing_range: null, documentation: ['é面😀'] };
  return {
    version: '2.0',
    metadata: { generated_at: '2020-01-01T00:00:00Z', source_scip: 'index.json', project_root: 'file:///project' },
    nodes: [
      {
        id: 'node:1',
        kind: 'File',
        name: 'Cart.php',
        fqn: 'Cart.php',
        symbol: 'file:Cart.php',
        range: null,
        ...common,
      },
      {
        id: 'node:2',
        kind: 'Call',
        name: 'add()',
        fqn: 'add()@1:6',
        symbol: '',
        range,
        call_kind: 'method',
        ...common,
      },
    ],
    edges: [
      { type: 'uses', source: 'node:1', target: 'node:2', location: { file: 'Cart.php', line: 1, col: 6 } },
      { type: 'argument', source: 'node:2', target: 'node:1', position: 0, expression: '$a', parameter: 'add().$a' },
    ],
  };
}

function scipFields(index: ScipIndex, ranges: RangeForm) {
  return {
    metadata: { tool_info: { name: index.tool } },
    documents: index.documents.map((document) => ({
      relative_path: document.path,
      occurrences: document.occurrences.map((occurrence) => occurrenceFields(occurrence, ranges)),
      symbols: document.symbols.map(symbolFields),
      text: document.text,
      position_encoding: document.encoding && ENCODINGS[document.encoding],
    })),
    external_symbols: index.externalSymbols.map(symbolFields),
  };
}

function occurrenceFields({ symbol, roles, range, enclosing }: Occurrence, ranges: RangeForm) {
  return {
    ...rangeFields('range', range, ranges),
    symbol,
    symbol_roles: roles || undefined,
    ...(enclosing && rangeFields('enclosing_range', enclosing, ranges)),
  };
}

function rangeFields(key: string, range: ScipRange, form: RangeForm) {
  const [line, start_character, end_line, end_character] = range;
  if (form === 'list') return { [key]: line === end_line ? [line, start_character, end_character] : range };
  if (line === end_line) return { [`single_line_${key}`]: { line, start_character, end_character } };
  return { [`multi_line_${key}`]: { start_line: line, start_character, end_line, end_character } };
}

function symbolFields({ symbol, kind, signature, documentation, relationships }: SymbolInformation) {
  return {
    symbol,
    kind: kind || undefined,
    signature_documentation: signature === undefined ? undefined : { text: signature },
    documentation,
    relationships: relationships.map((relationship) => ({
      symbol: relationship.symbol,
      is_reference: relationship.isReference || undefined,
      is_implementation: relationship.isImplementation || undefined,
      is_type_definition: relationship.isTypeDefinition || undefined,
    })),
  };
}

function callsFields({ calls, values }: CallsData) {
  return { calls: calls.map(callFields), values: values.map(valueFields) };
}

function callFields(call: CallRecord) {
  const operands = operandFields(call);
  return {
    id: call.id,
    kind: call.kind,
    caller: call.caller,
    callee: call.callee,
    return_type: call.returnType ?? null,
    receiver_value_id: call.receiver ?? null,
    location: locationFields(call),
    arguments: (operands ? [] : call.arguments).map((argument) => ({
      position: argument.position,
      parameter: argument.parameter ?? null,
      value_id: argument.value ?? null,
      value_expr: argument.expression ?? '',
    })),
    ...operands,
  };
}

function operandFields(call: CallRecord) {
  const ids: (string | undefined)[] = [];
  for (const { position, value } of call.arguments) ids[position] = value;
  const [first, second, third] = ids;
  const byKind = {
    access_array: { key_value_id: first ?? null },
    coalesce: { left_value_id: first, right_value_id: second },
    ternary: { condition_value_id: first, false_value_id: second },
    ternary_full: { condition_value_id: first, true_value_id: second, false_value_id: third },
    match: { subject_value_id: first, arm_ids: ids.slice(1) },
  };
  return Object.hasOwn(byKind, call.kind) ? byKind[call.kind] : undefined;
}

function valueFields(value: ValueRecord) {
  return {
    id: value.id,
    kind: value.kind,
    symbol: value.symbol ?? null,
    type: value.type ?? null,
    location: locationFields(value),
    source_call_id: value.sourceCall,
    source_value_id: value.sourceValue,
  };
}

function locationFields({ file, line, column }: CallsLocation) {
  return { file, line, col: column };
}
