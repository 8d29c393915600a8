import fs from 'node:fs';
import path from 'node:path';
import protobuf from 'protobufjs/minimal.js';
import { errorCode, LodeError } from '../../core/errors.ts';
import { rename } from '../../core/host/files.ts';
import { causeOf, withDeadline } from '../../core/host/network.ts';
import { modelFolder, POOLING, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS } from './files.ts';
import type { Address } from './settings.ts';

const STALL_SECONDS = 30;
/** No model's name starts with a dot. */
const DRAFT_PREFIX = '.download-';
const DAY = 24 * 3600_000;

/** Returns the cache's folder of a model, fetching it first if need be. It exists only when whole. */
export async function downloadModel(name: string, hub: Address, cache: string, signal: AbortSignal): Promise<string> {
  const models = path.join(cache, 'models');
  const folder = modelFolder(cache, name);
  if (fs.existsSync(folder)) return folder;
  let draft: string | undefined;
  try {
    fs.mkdirSync(models, { recursive: true });
    removeAbandoned(models);
    draft = fs.mkdtempSync(path.join(models, DRAFT_PREFIX));
    await fetchInto(draft, name, hub, signal);
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    rename(draft, folder);
  } catch (error) {
    signal.throwIfAborted();
    // Another process may have finished first.
    if (fs.existsSync(folder)) return folder;
    if (error instanceof LodeError) throw error;
    throw new LodeError(
      'UNAVAILABLE',
      (error as NodeJS.ErrnoException).syscall
        ? `The model ${name} could not be saved in ${models} (${errorCode(error)}): make room there, or set LODE_CACHE to a folder that can be written.`
        : `The model ${name} could not be downloaded from ${hub.base} (${causeOf(error)}): check the network, or set HF_ENDPOINT to a mirror or LODE_MODEL to a folder.`,
    );
  } finally {
    if (draft) fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

async function fetchInto(draft: string, name: string, hub: Address, signal: AbortSignal): Promise<void> {
  const unknown = (cause: string): LodeError =>
    new LodeError(
      'UNAVAILABLE',
      `The model ${name} at ${hub.base} ${cause}: set LODE_MODEL to a public model with ONNX weights, or to an absolute folder.`,
    );
  /** False if the hub has no such file. */
  const fetchFile = (file: string): Promise<boolean> =>
    withDeadline(STALL_SECONDS, signal, async (signal, extend) => {
      const url = `${hub.base}/${name}/resolve/main/${file}${hub.search}`;
      const { status, body } = await fetch(url, { headers: hub.headers, signal });
      if (status === 404) return false;
      if (status === 401 || status === 403) throw unknown(`is private or does not exist (HTTP ${status})`);
      if (status !== 200 || !body) throw new Error(`HTTP ${status}`);
      const target = path.join(draft, file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      const chunks = async function* (): AsyncIterable<Uint8Array> {
        for await (const chunk of body) {
          extend();
          yield chunk;
        }
      };
      // Flushed, or a power cut could leave an empty file under the final name.
      await fs.promises.writeFile(target, chunks(), { flush: true });
      if (!isWhole(file, await fs.promises.readFile(target))) throw new Error(`${file} came cut off or as a web page`);
      return true;
    });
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

/** A newer draft may belong to a process that is still at work. */
function removeAbandoned(models: string): void {
  for (const name of fs.readdirSync(models).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    const draft = path.join(models, name);
    const changed = fs.statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changed > DAY) fs.rmSync(draft, { recursive: true, force: true });
  }
}
