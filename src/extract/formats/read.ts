import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Bytes, fileBytes } from './bytes.ts';
import { formOf } from './form.ts';
import { readCalls, readJson } from './json.ts';
import { Malformed, reading } from './malformed.ts';
import type { ScipIndex } from './scip.ts';
import type { SotFile } from './sot.ts';
import { attachSources } from './sources.ts';

export type IndexFile = ({ type: 'scip'; index: ScipIndex } | { type: 'sot'; sot: SotFile }) & {
  /** The absolute paths of the index and, if one was read, the calls file. */
  inputs: string[];
};

type Content = { type: 'scip'; index: ScipIndex; bare?: boolean } | { type: 'sot'; sot: SotFile };

const FORMS = 'a SCIP index, a .kloc archive, an index.json or a sot.json';

/**
 * Reads an index in any form, gzipped or not, and tells the forms apart by content. A bare SCIP index takes its calls
 * data from `options.calls`, or else from a calls.json beside it. Whatever is wrong with a file is a BAD_INPUT.
 */
export function readIndexFile(file: string, options: { calls?: string } = {}): Promise<IndexFile> {
  return reading(file, async () => {
    const inputs = [resolve(file)];
    const content = await fileBytes(file).use((bytes) => readContent(bytes, file));
    if (options.calls !== undefined && (content.type === 'sot' || content.index.calls)) {
      throw new Malformed('holds its own calls; leave out --calls');
    }
    if (content.type === 'sot') return { ...content, inputs };

    const { index, bare } = content;
    if (index.documents.length === 0) {
      throw new Malformed('holds no documents; check that the indexer ran to its end and found the sources');
    }
    const calls = options.calls ?? (bare ? callsBeside(file) : undefined);
    if (calls !== undefined) {
      const doWithout = calls === options.calls ? 'leave out --calls' : 'move this file away';
      index.calls = await reading(calls, () => fileBytes(calls).use((bytes) => readCalls(bytes, doWithout)));
      inputs.push(resolve(calls));
    }
    attachSources(index.documents, dirname(file));
    return { type: 'scip', index, inputs };
  });
}

/** The readers that need a library are loaded on demand, so that a query on a sot.json starts fast. */
async function readContent(bytes: Bytes, file: string): Promise<Content> {
  const form = await formOf(bytes);
  if (form === 'other') throw new Malformed(`is not ${FORMS}`);
  if (form === 'protobuf') {
    const { readProtobuf } = await import('./protobuf.ts');
    return { type: 'scip', index: await readProtobuf(bytes), bare: true };
  }
  if (form === 'zip') {
    const { readArchive } = await import('./archive.ts');
    return { type: 'scip', index: await readArchive(bytes, file) };
  }
  const json = await readJson(bytes);
  if (json.type === 'scip' || json.type === 'sot') return json;
  if (json.type === 'other') throw new Malformed(`is JSON of another kind, not ${FORMS}`);
  throw new Malformed('is a calls.json, not an index; name the .scip file, and give this one with --calls');
}

function callsBeside(file: string): string | undefined {
  return ['calls.json', 'calls.json.gz'].map((name) => join(dirname(file), name)).find(existsSync);
}
