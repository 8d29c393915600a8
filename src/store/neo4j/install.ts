import { findJava, type Java, jvmFolders, NoJava } from '../../core/host/java.ts';
import { setting } from '../../core/settings.ts';
import { type Archive, needsConsent } from './archive.ts';
import type { DatabaseOptions } from './database.ts';
import { downloadNeo4j, NEO4J, needsArchive } from './download.ts';
import { downloadJava, TEMURIN } from './temurin.ts';

/** Finds or fetches a Java and Neo4j's jars. Their makers' archives are fetched only if `LODE_DOWNLOAD` allows it. */
export async function install(
  context: Required<DatabaseOptions>,
  folders?: string[],
): Promise<{ java: Java; jars: string }> {
  const isAllowed = setting('LODE_DOWNLOAD', context.env);
  const { java: found, lacks } = await survey(context, folders);
  if (lacks.length > 0 && !isAllowed) {
    const problems = lacks.map(({ problem }) => problem);
    const offer = `Or set LODE_DOWNLOAD=on to have Lodegraph download ${offerOf(lacks, context.env)}.`;
    throw needsConsent([...problems, offer].join('\n'));
  }
  const java = found ?? (await downloadJava(context));
  return { java, jars: await downloadNeo4j(context, java) };
}

/** Something that this machine lacks, and the archive that would do in its place. */
export interface Lack {
  problem: string;
  archive: Archive;
}

/** What the machine has. It throws if `LODE_JAVA` names no good Java, as no other is then tried. */
export async function survey(
  { cache, env }: Pick<DatabaseOptions, 'cache' | 'env'>,
  folders = jvmFolders(env, cache),
): Promise<{ java?: Java; lacks: Lack[] }> {
  const lacks: Lack[] = [];
  const java = await findJava(env, folders).catch((error) => {
    if (setting('LODE_JAVA', env) || !(error instanceof NoJava)) throw error;
    lacks.push({ problem: error.message, archive: TEMURIN });
    return undefined;
  });
  if (needsArchive(cache, env)) lacks.push({ problem: NO_MAVEN, archive: NEO4J });
  return { java, lacks };
}

export function offerOf(lacks: Lack[], env: NodeJS.ProcessEnv): string {
  return lacks.map(({ archive }) => `${archive.title} from ${setting(archive.mirror, env)}`).join(' and ');
}

const NO_MAVEN =
  'Maven is needed once, to download Neo4j, and `mvn` is not on the PATH. Install it (`apt install maven`, ' +
  '`brew install maven`, https://maven.apache.org), or set NEO4J_URI to use a Neo4j that runs elsewhere.';
