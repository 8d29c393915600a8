import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../core/errors.ts';
import { writeThroughDraft } from '../../core/host/draft.ts';
import type { Java } from '../../core/host/java.ts';

/**
 * The JVM's archive of loaded classes, which halves Neo4j's start.
 *
 * A JVM that finds none writes one into its own home as it exits, and only a whole one is moved into the shared cache.
 * Its name changes with the Java and the jars, and the JVM ignores one that fails its checksum.
 */
export function classArchive(cache: string, folder: string, java: Java, jars: string): ClassArchive {
  // This Java has no base archive to build on.
  if (!java.banner.includes('sharing')) return { flags: [], isMissing: false, publish() {} };

  // Options in the environment show in the banner, but do not make it another build.
  const build = java.banner.replace(/^(NOTE: )?Picked up .*\r?\n|, emulated-client/gm, '');
  const inputs = [java.program, build, jars, fs.statSync(jars).mtimeMs].join('\n');
  const shared = path.join(cache, `classes-${createHash('sha256').update(inputs).digest('hex').slice(0, 16)}.jsa`);
  const own = path.join(folder, 'classes.jsa');
  fs.rmSync(own, { force: true });
  const quiet = '-Xlog:cds*=off';
  if (fs.existsSync(shared)) {
    return {
      flags: [`-XX:SharedArchiveFile=${shared}`, '-XX:+VerifySharedSpaces', quiet],
      isMissing: false,
      publish() {},
    };
  }
  return {
    flags: [`-XX:ArchiveClassesAtExit=${own}`, quiet],
    isMissing: true,
    publish() {
      // Copied and not moved, as the home and the cache may be on different disks.
      // With a full or read-only cache, starts are only slower.
      attempt(() => writeThroughDraft(shared, (draft) => fs.copyFileSync(own, draft.path)));
      fs.rmSync(own, { force: true });
    },
  };
}

export interface ClassArchive {
  flags: string[];
  /** Whether a JVM with these flags would write one. */
  isMissing: boolean;
  /** To be called after a clean exit. */
  publish(): void;
}
