import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { rename } from '../../core/host/files.ts';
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
      // Copied before the rename, as the home and the cache may be on different disks.
      const draft = `${shared}.${randomUUID()}`;
      try {
        fs.copyFileSync(own, draft);
        rename(draft, shared);
      } catch {
        // With a full or read-only cache, starts are only slower.
        fs.rmSync(draft, { force: true });
      }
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
