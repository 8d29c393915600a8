import fs from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { ensureCached } from '../../core/host/cache.ts';
import { downloadedJavas, findJava, type Java, javaInBundle } from '../../core/host/java.ts';
import { fetchOutside } from '../../core/host/proxy.ts';
import { type Archive, fetchArchive } from './archive.ts';
import type { DatabaseOptions } from './database.ts';

const VERSION = 25;

/** Eclipse Temurin's runtime. Its API redirects to the newest build, whose checksum lies beside it. */
export const TEMURIN: Archive = {
  title: `Temurin ${VERSION}`,
  mirror: 'LODE_TEMURIN_MIRROR',
  async locate(base, signal) {
    const latest = `${base}/v3/binary/latest/${VERSION}/ga/${platform().join('/')}/jre/hotspot/normal/eclipse`;
    // Only the first redirect leads to the file's name. Later ones lead to a signed address.
    const { status, headers, body } = await fetchOutside(latest, { redirect: 'manual', signal });
    await body?.cancel();
    if (status >= 400) throw new Error(`HTTP ${status} for ${platform().join(' on ')}`);
    const url = new URL(headers.get('location') ?? latest, latest).href;
    return { url, checksumUrl: `${url}.sha256.txt` };
  },
};

/** Puts a Java into the cache, where `findJava` looks last. */
export async function downloadJava(context: Required<DatabaseOptions>): Promise<Java> {
  const folder = path.join(downloadedJavas(context.cache), `temurin-${VERSION}-${platform().join('-')}`);
  await ensureCached(folder, TEMURIN.title, { signal: context.signal, onStep: context.onProgress }, async (draft) => {
    const unpacked = await fetchArchive(TEMURIN, draft, context);
    await javaThatRuns(unpacked, context, `${TEMURIN.title} was downloaded, but does not run from ${context.cache}.`);
    return unpacked;
  });
  return javaThatRuns(folder, context, `The Java in ${folder} does not run. Delete that folder to download it again.`);
}

function javaThatRuns(folder: string, { env }: DatabaseOptions, problem: string): Promise<Java> {
  return findJava({ ...env, LODE_JAVA: javaInBundle(folder) }).catch(() => {
    throw new LodeError('UNAVAILABLE', `${problem} Another Java can be named in LODE_JAVA.`);
  });
}

/** In Adoptium's words. */
function platform(): [system: string, processor: string] {
  // Not every release is built for Windows on ARM, which runs x64 programs.
  if (process.platform === 'win32') return ['windows', 'x64'];
  const processors: Record<string, string> = { arm64: 'aarch64', ppc64: 'ppc64le' };
  const processor = processors[process.arch] ?? process.arch;
  if (process.platform === 'darwin') return ['mac', processor];
  return [fs.existsSync('/etc/alpine-release') ? 'alpine-linux' : process.platform, processor];
}
