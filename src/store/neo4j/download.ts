import fs from 'node:fs';
import path from 'node:path';
import { attempt, LodeError } from '../../core/errors.ts';
import { ensureCached } from '../../core/host/cache.ts';
import { rename } from '../../core/host/draft.ts';
import { spawnGuarded } from '../../core/host/guarded.ts';
import { COPY_GOAL, inspectJava, type Java, javaEnv, javaIn, pomOf } from '../../core/host/java.ts';
import { appendLog, logFile } from '../../core/host/log.ts';
import { findOnPath } from '../../core/host/programs.ts';
import { viaProxy } from '../../core/host/proxy.ts';
import { afterAwake } from '../../core/timing.ts';
import { type Archive, fetchArchive } from './archive.ts';
import type { DatabaseOptions } from './database.ts';

export const NEO4J_VERSION = '2026.08.1';
const BROWSER_VERSION = '5.24.0';
const CENTRAL = 'https://repo.maven.apache.org';

/** Neo4j's own archive. The one for Unix has the same jars as the one for Windows. */
export const NEO4J: Archive = {
  title: `Neo4j ${NEO4J_VERSION}`,
  mirror: 'LODE_NEO4J_MIRROR',
  async locate(base) {
    const url = `${base}/neo4j-community-${NEO4J_VERSION}-unix.tar.gz`;
    return { url, checksumUrl: `${url}.sha256` };
  },
};

/** Returns the cache's folder of Neo4j and Browser jars, fetching them first if need be: with Maven, if there is one. */
export async function downloadNeo4j(context: Required<DatabaseOptions>, java: Java): Promise<string> {
  const jars = jarsIn(context.cache);
  await ensureCached(jars, NEO4J.title, { signal: context.signal, onStep: context.onProgress }, async (draft) => {
    const [maven] = findOnPath('mvn', context.env);
    if (!maven) return jarsOfArchive(draft, context);
    fs.writeFileSync(path.join(draft, 'pom.xml'), POM);
    await runMaven(maven, draft, context, java);
    return path.join(draft, 'lib');
  });
  return jars;
}

export function jarsIn(cache: string): string {
  return path.join(cache, `neo4j-${NEO4J_VERSION}`);
}

export function needsArchive(cache: string, env: NodeJS.ProcessEnv): boolean {
  return !fs.existsSync(jarsIn(cache)) && findOnPath('mvn', env).length === 0;
}

async function jarsOfArchive(draft: string, context: Required<DatabaseOptions>): Promise<string> {
  const unpacked = await fetchArchive(NEO4J, draft, context);
  const [lib, web] = [path.join(unpacked, 'lib'), path.join(unpacked, 'web')];
  const filesIn = (folder: string): string[] => attempt(() => fs.readdirSync(folder)) ?? [];
  if (!filesIn(lib).some((name) => name.endsWith('.jar')))
    throw new LodeError('UNAVAILABLE', `The archive of ${NEO4J.title} has no jars in lib/. Install Maven instead.`);
  // Browser comes as a zip. As a jar on the class path it is served like Maven's.
  for (const name of filesIn(web).filter((name) => name.endsWith('.zip')))
    rename(path.join(web, name), path.join(lib, name.replace(/zip$/, 'jar')));
  return lib;
}

/** It prints a line for each file, and the largest may be slow to come. */
const MAVEN_SILENCE_MINUTES = 20;

async function runMaven(program: string, cwd: string, context: Required<DatabaseOptions>, java: Java): Promise<void> {
  const { home, env, onProgress, signal } = context;
  const mavenVariables = await mavenEnv(env, java);
  signal.throwIfAborted();
  const title = `Downloading Neo4j ${NEO4J_VERSION}, once`;
  onProgress(title);

  const log = logFile(home, 'download');
  let files = 0;
  let firstError: string | undefined;
  const silence = afterAwake(MAVEN_SILENCE_MINUTES * 60, () => {
    firstError = `it printed nothing for ${MAVEN_SILENCE_MINUTES} minutes.`;
    maven.kill();
  });
  // -U asks again for files that an earlier run failed to get, which Maven would otherwise remember for a day.
  const maven = spawnGuarded(program, ['-B', '-U', COPY_GOAL, '-DoutputDirectory=lib'], {
    cwd,
    env: mavenVariables,
    onLine(line) {
      silence.restart();
      appendLog(log, `${line}\n`);
      firstError ??= /\[ERROR\] (.+)/.exec(line)?.[1];
      if (line.includes('Downloaded from') && ++files % 25 === 0) onProgress(`${title}: ${files} files so far`);
    },
  });
  signal.addEventListener('abort', maven.stop);
  const { code } = await maven.exited;
  silence.stop();
  signal.removeEventListener('abort', maven.stop);
  signal.throwIfAborted();
  if (code !== 0) {
    throw new LodeError(
      'UNAVAILABLE',
      `Maven could not download Neo4j${viaProxy(CENTRAL, env)}${firstError ? `: ${firstError.slice(0, 400)}` : '.'}\nCheck the network, and any ` +
        `proxy or mirror in ~/.m2/settings.xml, then try again: finished files are kept. The log is ${log}`,
    );
  }
}

/** Maven keeps its usual Java, which may trust a company's certificates. It gets ours only if it has none. */
async function mavenEnv(env: NodeJS.ProcessEnv, java: Java): Promise<NodeJS.ProcessEnv> {
  const usual = env.JAVA_HOME ? javaIn(env.JAVA_HOME) : findOnPath('java', env)[0];
  // macOS has a /usr/bin/java even when it has no Java.
  const hasJava = usual !== undefined && (await inspectJava(usual, env)) !== null;
  return javaEnv(hasJava ? env : { ...env, JAVA_HOME: path.resolve(java.program, '../..') });
}

const POM = pomOf([
  ['org.neo4j', 'neo4j', NEO4J_VERSION],
  ['org.neo4j.client', 'neo4j-browser', BROWSER_VERSION],
]);
