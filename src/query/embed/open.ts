import { downloadModel } from './download.ts';
import type { Embedder } from './embedder.ts';
import { openEndpoint } from './endpoint.ts';
import { openLocal } from './local.ts';
import type { ModelSettings } from './settings.ts';

/** Resolves once the model has given a vector. It fails with an UNAVAILABLE error, or with the signal's reason. */
export async function openEmbedder(
  settings: ModelSettings,
  { cache, signal }: { cache: string; signal: AbortSignal },
): Promise<Embedder> {
  signal.throwIfAborted();
  const { prefixes } = settings;
  switch (settings.kind) {
    case 'endpoint':
      return openEndpoint(settings.name, settings.endpoint, prefixes, signal);
    case 'folder':
      return openLocal(settings.folder, 'point LODE_MODEL at a folder with an ONNX embedding model', prefixes, signal);
    case 'hub': {
      const folder = await downloadModel(settings.name, settings.hub, cache, signal);
      return openLocal(folder, 'delete that folder to download it again, or change LODE_MODEL', prefixes, signal);
    }
  }
}
