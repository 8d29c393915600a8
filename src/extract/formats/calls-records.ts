/* Turns the records of calls.json 3 and index.json 4 into our types. */

import { type Fields, list, object, optionalString, string, wholeNumber } from './fields.ts';
import type { Intern } from './intern.ts';
import type { CallArgument, CallRecord, ValueRecord } from './scip.ts';

/** The keys that hold each kind's operands, in source order. The arms of a `match` follow its subject. */
const OPERANDS = new Map([
  ['access_array', ['key_value_id']],
  ['coalesce', ['left_value_id', 'right_value_id']],
  ['ternary', ['condition_value_id', 'false_value_id']],
  ['ternary_full', ['condition_value_id', 'true_value_id', 'false_value_id']],
  ['match', ['subject_value_id']],
]);

export function callRecord(value: unknown, intern: Intern): CallRecord {
  const fields = object(value);
  const location = object(fields.location, 'location');
  const call: CallRecord = {
    id: string(fields.id, 'id'),
    kind: string(fields.kind, 'kind'),
    caller: intern(string(fields.caller, 'caller')),
    callee: intern(optionalString(fields.callee, 'callee')),
    file: intern(string(location.file, 'location.file')),
    line: wholeNumber(location.line, 'location.line'),
    column: wholeNumber(location.col, 'location.col'),
    arguments: list(fields.arguments, 'arguments', (each) => callArgument(each, intern)),
  };
  const returnType = optionalString(fields.return_type, 'return_type');
  if (returnType) call.returnType = intern(returnType);
  const receiver = optionalString(fields.receiver_value_id, 'receiver_value_id');
  if (receiver) call.receiver = receiver;
  const operandKeys = OPERANDS.get(call.kind);
  if (operandKeys) call.arguments = call.arguments.concat(operands(fields, operandKeys));
  return call;
}

export function valueRecord(value: unknown, intern: Intern): ValueRecord {
  const fields = object(value);
  const location = object(fields.location, 'location');
  const record: ValueRecord = {
    id: string(fields.id, 'id'),
    kind: string(fields.kind, 'kind'),
    file: intern(string(location.file, 'location.file')),
    line: wholeNumber(location.line, 'location.line'),
    column: wholeNumber(location.col, 'location.col'),
  };
  const symbol = optionalString(fields.symbol, 'symbol');
  if (symbol) record.symbol = intern(symbol);
  const type = optionalString(fields.type, 'type');
  if (type) record.type = intern(type);
  const sourceCall = optionalString(fields.source_call_id, 'source_call_id');
  if (sourceCall) record.sourceCall = sourceCall;
  const sourceValue = optionalString(fields.source_value_id, 'source_value_id');
  if (sourceValue) record.sourceValue = sourceValue;
  return record;
}

function callArgument(value: unknown, intern: Intern): CallArgument {
  const fields = object(value);
  const argument: CallArgument = { position: wholeNumber(fields.position ?? 0, 'position') };
  const parameter = optionalString(fields.parameter, 'parameter');
  if (parameter) argument.parameter = intern(parameter);
  const id = optionalString(fields.value_id, 'value_id');
  if (id) argument.value = id;
  const expression = optionalString(fields.value_expr, 'value_expr');
  if (expression) argument.expression = expression;
  return argument;
}

/** An operand that the indexer could not track is left out, and the others keep their positions. */
function operands(fields: Fields, keys: string[]): CallArgument[] {
  return keys
    .map((key) => optionalString(fields[key], key))
    .concat(list(fields.arm_ids, 'arm_ids', (id) => optionalString(id, '')))
    .flatMap((value, position) => (value ? [{ position, value }] : []));
}
