/* Turns SCIP messages into our types. Protobuf and index.json name their fields alike, so both come through here. */

import {
  checkOrder,
  expected,
  type Fields,
  flag,
  list,
  object,
  optionalString,
  string,
  wholeNumber,
} from './fields.ts';
import type { Intern } from './intern.ts';
import { Malformed, under } from './malformed.ts';
import type { Occurrence, Relationship, ScipDocument, ScipRange, SymbolInformation } from './scip.ts';

const INT32_MAX = 2 ** 31 - 1;

const ENCODINGS = new Map<unknown, ScipDocument['encoding']>([
  [1, 'utf8'],
  [2, 'utf16'],
  [3, 'utf32'],
  ['UTF8CodeUnitOffsetFromLineStart', 'utf8'],
  ['UTF16CodeUnitOffsetFromLineStart', 'utf16'],
  ['UTF32CodeUnitOffsetFromLineStart', 'utf32'],
]);

export function scipDocument(value: unknown, intern: Intern): ScipDocument {
  const fields = object(value);
  const path = string(fields.relative_path, 'relative_path');
  if (!path) throw new Malformed('is empty', 'relative_path');
  const document: ScipDocument = {
    path,
    // An occurrence without a symbol only colours the text.
    occurrences: list(fields.occurrences, 'occurrences', (each) => occurrence(each, intern)).filter((o) => o.symbol),
    symbols: list(fields.symbols, 'symbols', (each) => symbolInformation(each, intern)),
  };
  const encoding = ENCODINGS.get(fields.position_encoding);
  if (encoding) document.encoding = encoding;
  const text = optionalString(fields.text, 'text');
  if (text) document.text = text;
  return document;
}

export function symbolInformation(value: unknown, intern: Intern): SymbolInformation {
  const fields = object(value);
  const information: SymbolInformation = {
    symbol: intern(string(fields.symbol, 'symbol')),
    // Early writers spell enums as names. The symbol's descriptor tells the kind well enough then.
    kind: typeof fields.kind === 'string' ? 0 : wholeNumber(fields.kind ?? 0, 'kind', INT32_MAX),
    documentation: list(fields.documentation, 'documentation', string),
    relationships: list(fields.relationships, 'relationships', (each) => relationship(each, intern)),
  };
  const signature = object(fields.signature_documentation ?? {}, 'signature_documentation');
  const text = optionalString(signature.text, 'signature_documentation.text');
  if (text) information.signature = text;
  return information;
}

export function toolName(metadata: unknown): string {
  const tool = object(object(metadata ?? {}, 'metadata').tool_info ?? {}, 'metadata.tool_info');
  return optionalString(tool.name, 'metadata.tool_info.name');
}

function relationship(value: unknown, intern: Intern): Relationship {
  const fields = object(value);
  return {
    symbol: intern(string(fields.symbol, 'symbol')),
    isReference: flag(fields.is_reference, 'is_reference'),
    isImplementation: flag(fields.is_implementation, 'is_implementation'),
    isTypeDefinition: flag(fields.is_type_definition, 'is_type_definition'),
  };
}

function occurrence(value: unknown, intern: Intern): Occurrence {
  const fields = object(value);
  const symbol = intern(optionalString(fields.symbol, 'symbol'));
  const roles = wholeNumber(fields.symbol_roles ?? 0, 'symbol_roles', INT32_MAX);
  const range = rangeOf(fields.single_line_range, fields.multi_line_range, fields.range, 'range');
  if (!range) throw new Malformed('is missing', 'range');
  const enclosing = rangeOf(
    fields.single_line_enclosing_range,
    fields.multi_line_enclosing_range,
    fields.enclosing_range,
    'enclosing_range',
  );
  return enclosing ? { symbol, roles, range, enclosing } : { symbol, roles, range };
}

/** The typed forms win over the older list of numbers. */
function rangeOf(singleLine: unknown, multiLine: unknown, numbers: unknown, key: string): ScipRange | undefined {
  try {
    if (singleLine != null) return typedRange(object(singleLine), 'line', 'line');
    if (multiLine != null) return typedRange(object(multiLine), 'start_line', 'end_line');
    if (numbers == null) return undefined;
    if (Array.isArray(numbers)) {
      if (numbers.length === 0) return undefined;
      if (numbers.length === 3) return checkedRange(numbers[0], numbers[1], numbers[0], numbers[2]);
      if (numbers.length === 4) return checkedRange(numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    throw expected('a list of 3 or 4 numbers', numbers, '');
  } catch (error) {
    throw under(key, error);
  }
}

function typedRange(fields: Fields, line: string, endLine: string): ScipRange {
  return checkedRange(fields[line] ?? 0, fields.start_character ?? 0, fields[endLine] ?? 0, fields.end_character ?? 0);
}

function checkedRange(line: unknown, column: unknown, endLine: unknown, endColumn: unknown): ScipRange {
  const range: ScipRange = [
    wholeNumber(line, 'line'),
    wholeNumber(column, 'column'),
    wholeNumber(endLine, 'end_line'),
    wholeNumber(endColumn, 'end_column'),
  ];
  checkOrder(range[0], range[1], range[2], range[3], '');
  return range;
}
