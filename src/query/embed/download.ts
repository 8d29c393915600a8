import fs from 'node:fs';
import path from 'node:path';
import protobuf from 'protobufjs/minimal.js';
import { LodeError } from '../../core/errors.ts';
import { download, ensureCached, HttpError } from '../../core/host/cache.ts';
import { causeOf } from '../../core/host/network.ts';
import { viaProxy } from '../../core/host/proxy.ts';
import { modelFolder, POOLING, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS } from './files.ts';
import type { Address } from './settings.ts';

/** Returns the cache's folder of a model, fetching it first if need be. */
export async function downloadModel(name: string, hub: Address, cache: string, signal: AbortSignal): Promise<string> {
  const folder = modelFolder(cache, name);
  try {
    await ensureCached(folder, `The model ${name}`, { signal, onStep() {} }, (draft) =>
      fetchInto(draft, name, hub, signal),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof LodeError) throw error;
    throw new LodeError(
      'UNAVAILABLE',
      `The model ${name} could not be downloaded from ${hub.base}${viaProxy(hub.base)} (${causeOf(error)}): check the network, or set HF_ENDPOINT to a mirror or LODE_MODEL to a folder.`,
    );
  }
  return folder;
}

async function fetchInto(draft: string, name: string, hub: Address, signal: AbortSignal): Promise<void> {
  const unknown = (cause: string): LodeError =>
    new LodeError(
      'UNAVAILABLE',
      `The model ${name} at ${hub.base}${viaProxy(hub.base)} ${cause}: set LODE_MODEL to a public model with ONNX weights, or to an absolute folder.`,
    );
  /** False if the hub has no such file. */
  const fetchFile = async (file: string): Promise<boolean> => {
    const target = path.join(draft, file);
    try {
      await download(`${hub.base}/${name}/resolve/main/${file}${hub.search}`, target, { headers: hub.headers, signal });
    } catch (error) {
      const status = error instanceof HttpError && error.status;
      if (status === 404) return false;
      throw status === 401 || status === 403 ? unknown(`is private or does not exist (HTTP ${status})`) : error;
    }
    if (!isWhole(file, await fs.promises.readFile(target))) throw new Error(`${file} came cut off or as a web page`);
    return true;
  };
  const fetchOneOf = async (...choices: string[]): Promise<void> => {
    for (const file of choices) if (await fetchFile(file)) return;
    throw unknown(`has no ${choices.join(' or ')}`);
  };

  await fetchOneOf(TOKENIZER);
  await fetchOneOf(TOKENIZER_CONFIG);
  await fetchFile(POOLING);
  await fetchOneOf(...WEIGHTS);
}

/** HTTP reports success for a captive portal's page, and for a cut-off body that had no declared length. */
function isWhole(file: string, bytes: Buffer): boolean {
  try {
    if (file.endsWith('.json')) return JSON.parse(bytes.toString()) instanceof Object;
    // ONNX is a protobuf message, which starts with its version in field 1.
    const reader = protobuf.Reader.create(bytes);
    while (reader.pos < reader.len) reader.skipType(reader.uint32() & 7);
    return bytes[0] === 8;
  } catch {
    return false;
  }
}
