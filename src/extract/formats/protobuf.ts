import protobuf from 'protobufjs';
import { messageOf } from '../../core/errors.ts';
import type { Bytes } from './bytes.ts';
import { interner } from './intern.ts';
import { MAX_ELEMENT_BYTES, MIB } from './limits.ts';
import { Malformed, under } from './malformed.ts';
import type { ScipIndex } from './scip.ts';
import { scipDocument, symbolInformation, toolName } from './scip-records.ts';
import { SCIP_SCHEMA } from './scip-schema.ts';

const INDEX = protobuf.parse(SCIP_SCHEMA, { keepCase: true }).root.lookupType('Index');

const LENGTH_DELIMITED = 2;
/** A tag and a length or a number, at their longest. */
const HEADER_BYTES = 15;

interface IndexMessage {
  metadata?: unknown;
  documents: unknown[];
  external_symbols: unknown[];
}

/** Reads a SCIP index. Each top-level field is an Index message by itself, so only one is in memory at a time. */
export async function readProtobuf(bytes: Bytes): Promise<ScipIndex> {
  const intern = interner();
  const index: ScipIndex = { tool: '', documents: [], externalSymbols: [] };
  while (await bytes.fill(1)) {
    const field = await nextField(bytes);
    if (field.metadata) index.tool = toolName(field.metadata) || index.tool;
    append(index.documents, 'documents', field.documents, (each) => scipDocument(each, intern));
    append(index.externalSymbols, 'external_symbols', field.external_symbols, (each) =>
      symbolInformation(each, intern),
    );
  }
  return index;
}

async function nextField(bytes: Bytes): Promise<IndexMessage> {
  const wholeHeader = await bytes.fill(HEADER_BYTES);
  let length: number;
  try {
    length = fieldLength(bytes.buffer);
  } catch (error) {
    throw wholeHeader ? damaged(bytes, error) : truncated();
  }
  if (length > MAX_ELEMENT_BYTES) {
    throw new Malformed(`holds a SCIP message of more than ${MAX_ELEMENT_BYTES / MIB} MiB at byte ${bytes.offset}`);
  }
  if (!(await bytes.fill(length))) throw truncated();
  try {
    const field = INDEX.decode(bytes.buffer.subarray(0, length));
    bytes.skip(length);
    return field as unknown as IndexMessage;
  } catch (error) {
    throw damaged(bytes, error);
  }
}

function fieldLength(buffer: Buffer): number {
  const reader = protobuf.Reader.create(buffer);
  const tag = reader.uint32();
  if (tag >>> 3 === 0) throw new Error('field number 0');
  const wireType = tag & 7;
  return wireType === LENGTH_DELIMITED ? reader.uint32() + reader.pos : reader.skipType(wireType).pos;
}

function append<T>(results: T[], key: string, messages: unknown[], convert: (message: unknown) => T): void {
  try {
    for (const message of messages) results.push(convert(message));
  } catch (error) {
    throw under(`${key}[${results.length}]`, error);
  }
}

function truncated(): Malformed {
  return new Malformed('is truncated: the SCIP data ends inside a message');
}

function damaged(bytes: Bytes, error: unknown): Malformed {
  return new Malformed(`is not valid SCIP in the message at byte ${bytes.offset} (${messageOf(error)})`);
}
