import { expect, onTestFinished } from 'vitest';
import { LodeError } from '../../../src/core/errors.ts';
import { lodeCache } from '../../../src/core/host/home.ts';
import { downloadModel } from '../../../src/query/embed/download.ts';
import { openEmbedder } from '../../../src/query/embed/open.ts';
import { modelSettings } from '../../../src/query/embed/settings.ts';

export const NEVER = new AbortController().signal;

export async function open(env, { cache = lodeCache(), signal = NEVER } = {}) {
  const embedder = await openEmbedder(modelSettings(env), { cache, signal });
  onTestFinished(() => embedder.close());
  return embedder;
}

/** The folder of the real default model, which the first run downloads. */
export function defaultModel() {
  const { name, hub } = modelSettings({ HF_ENDPOINT: process.env.HF_ENDPOINT });
  return downloadModel(name, hub, lodeCache(), NEVER);
}

/** The message of the UNAVAILABLE error that a promise must end in. */
export async function unavailable(promise) {
  const error = await promise.catch((error) => error);
  expect(error).toBeInstanceOf(LodeError);
  expect(error.code).toBe('UNAVAILABLE');
  return error.message;
}

export function dot(a, b) {
  return a.reduce((sum, value, index) => sum + value * b[index], 0);
}

export function vectorsKey({ id }) {
  return id.split('@').at(-1);
}
