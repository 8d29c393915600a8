import type { Bytes } from './bytes.ts';
import { callRecord, valueRecord } from './calls-records.ts';
import { expected, type Fields, isObject, list, majorOf } from './fields.ts';
import { formOf } from './form.ts';
import { type Intern, interner } from './intern.ts';
import { JsonStream } from './json-stream.ts';
import { Malformed, under } from './malformed.ts';
import type { CallRecord, CallsData, ScipIndex, ValueRecord } from './scip.ts';
import { scipDocument, symbolInformation, toolName } from './scip-records.ts';
import type { SotEdge, SotFile, SotNode } from './sot.ts';
import { checkSotVersion, sotEdge, sotFile, sotNode } from './sot-records.ts';

export type JsonFile =
  | { type: 'scip'; index: ScipIndex }
  | { type: 'sot'; sot: SotFile }
  | { type: 'calls'; calls: CallsData }
  | { type: 'old-calls' }
  | { type: 'other' };

/** What has been converted while it streamed by, and the other top-level keys as they were. */
interface Parts {
  index?: ScipIndex;
  calls?: CallRecord[];
  values?: ValueRecord[];
  nodes?: SotNode[];
  edges?: SotEdge[];
  rest: Fields;
}

/** Reads an index.json, a sot.json or a calls.json, whichever its keys show it to be. */
export async function readJson(bytes: Bytes): Promise<JsonFile> {
  const intern = interner();
  const json = new JsonStream(bytes);
  if ((await json.peek()) !== '{') return { type: 'other' };
  const parts = await readParts(json, intern);
  await json.end();
  const { index, nodes, edges, rest } = parts;
  if (index) {
    const calls = callsData(parts, intern);
    return { type: 'scip', index: calls ? { ...index, calls } : index };
  }
  if (nodes || edges) return { type: 'sot', sot: sotFile(rest, nodes, edges) };
  if (!parts.calls && !Array.isArray(rest.calls)) return { type: 'other' };
  if (majorOf(rest.version) === 2) return { type: 'old-calls' };
  if (majorOf(rest.version) === 4) throw expected('an object', rest.scip, 'scip');
  if (majorOf(rest.version) !== 3) throw expected('3.x in a calls.json', rest.version, 'version');
  return { type: 'calls', calls: callsData(parts, intern) as CallsData };
}

/** Keys come in any order, so one whose meaning is not settled yet waits in `rest`, at some cost in memory. */
async function readParts(json: JsonStream, intern: Intern): Promise<Parts> {
  const rest: Fields = Object.create(null);
  const parts: Parts = { rest };
  for await (const key of json.keys()) {
    const first = await json.peek();
    const hasCalls = parts.index !== undefined || majorOf(rest.version) === 3;
    if (key === 'scip' && first === '{' && !parts.nodes && !parts.edges) {
      parts.index = await readScip(json, intern).catch((error) => {
        throw error instanceof Malformed && error.path ? under(key, error) : error;
      });
    } else if (key === 'calls' && first === '[' && hasCalls) {
      parts.calls = await json.list(key, (each) => callRecord(each, intern));
    } else if (key === 'values' && first === '[' && hasCalls) {
      parts.values = await json.list(key, (each) => valueRecord(each, intern));
    } else if ((key === 'nodes' || key === 'edges') && !parts.index) {
      // A later version's records would fail with a less helpful message.
      if ('version' in rest) checkSotVersion(rest.version);
      if (key === 'nodes') parts.nodes = await json.list(key, sotNode);
      else parts.edges = await json.list(key, sotEdge);
    } else {
      rest[key] = await json.largeValue();
    }
  }
  return parts;
}

async function readScip(json: JsonStream, intern: Intern): Promise<ScipIndex> {
  const index: ScipIndex = { tool: '', documents: [], externalSymbols: [] };
  for await (const key of json.keys()) {
    if (key === 'metadata') {
      index.tool = toolName(await json.value());
    } else if (key === 'documents') {
      index.documents = await json.list(key, (each) => scipDocument(each, intern));
    } else if (key === 'external_symbols') {
      index.externalSymbols = await json.list(key, (each) => symbolInformation(each, intern));
    } else {
      await json.largeValue();
    }
  }
  return index;
}

function callsData({ calls, values, rest }: Parts, intern: Intern): CallsData | undefined {
  // KLOC's documentation puts both lists inside `calls`, although its indexer does not.
  const waiting = isObject(rest.calls) ? rest.calls : rest;
  if (!calls && !values && waiting.calls == null && waiting.values == null) return undefined;
  return {
    calls: calls ?? list(waiting.calls, 'calls', (each) => callRecord(each, intern)),
    values: values ?? list(waiting.values, 'values', (each) => valueRecord(each, intern)),
  };
}

/** Reads a calls.json. `doWithout` tells the user how to go on without this file, which depends on where it lay. */
export async function readCalls(bytes: Bytes, doWithout: string): Promise<CallsData> {
  const file = (await formOf(bytes)) === 'json' ? await readJson(bytes) : undefined;
  if (file?.type === 'calls') return file.calls;
  const problem =
    file?.type === 'old-calls'
      ? 'is calls.json version 2, which does not tell values from calls. Index again with scip-php 0.2 or later'
      : 'is not a calls.json. Name the one that scip-php wrote with --calls';
  throw new Malformed(`${problem}, or ${doWithout} to get a graph without calls and values`);
}
