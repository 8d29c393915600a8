import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import { lodeCache, lodeHome } from '../../../core/host/home.ts';
import { findJava, INSTALL_JAVA, NoJava } from '../../../core/host/java.ts';
import { setting } from '../../../core/settings.ts';
import { type DatabaseChoice, databaseChoice, readRecord } from '../../../server/process/record.ts';
import { FIRST_FORMAT, FORMAT_VERSION } from '../../../store/migrations.ts';
import type { Archive } from '../../../store/neo4j/archive.ts';
import { externalConnection, type Neo4jConnection } from '../../../store/neo4j/database.ts';
import { jarsIn, NEO4J, needsArchive } from '../../../store/neo4j/download.ts';
import { hasStore, knownPassword } from '../../../store/neo4j/store-folder.ts';
import { TEMURIN } from '../../../store/neo4j/temurin.ts';
import { type Finding, failed, ok, warning } from './finding.ts';

export async function checkJava(env: NodeJS.ProcessEnv): Promise<Finding> {
  try {
    const { version, program } = await findJava(env);
    return ok(`Java ${version} at ${program}`);
  } catch (error) {
    if (!(error instanceof NoJava)) throw error;
    return setting('LODE_JAVA', env)
      ? failed(error.problem, 'Point LODE_JAVA at a newer Java, or unset it.')
      : lacking(error.problem, INSTALL_JAVA, TEMURIN, env);
  }
}

export function checkJars(env: NodeJS.ProcessEnv): Finding {
  const cache = lodeCache(env);
  const jars = jarsIn(cache);
  if (needsArchive(cache, env))
    return lacking(`${NEO4J.title} is not downloaded, and \`mvn\` is not on the PATH.`, 'Install Maven', NEO4J, env);
  if (!fs.existsSync(jars)) return ok(`Maven downloads ${NEO4J.title} at the first start`);
  return fs.readdirSync(jars).some((name) => name.endsWith('.jar'))
    ? ok(jars)
    : failed(`${jars} has no jars.`, 'Delete that folder, and the next start downloads them again.');
}

/** The private Neo4j may be stopped, so this goes by what its last service recorded. */
export function checkOwnStore(env: NodeJS.ProcessEnv): Finding {
  const home = lodeHome(env);
  const folder = path.join(home, 'neo4j');
  if (!hasStore(folder)) return formatFinding(0);
  const { ownFormat: format, failure } = readRecord(home) ?? {};
  const [problem = '', fix = ''] = failure?.details?.isUnopened ? failure.message.split('\n') : [];
  if (problem) return failed(problem, fix);
  const finding = format === undefined ? ok('Its format is read at the next start') : formatFinding(format);
  return finding.status !== 'ok' || knownPassword(folder)
    ? finding
    : warning('The password file is missing or wrong.', 'The next start sets a new password, and keeps all data.');
}

export async function checkExternalNeo4j(env: NodeJS.ProcessEnv): Promise<Finding> {
  const { address } = databaseChoice(env) as NonNullable<DatabaseChoice>;
  const { Store } = await import('../../../store/store.ts');
  const connection = externalConnection(env) as Neo4jConnection;
  const store = new Store(connection);
  try {
    const finding = formatFinding(await store.format());
    return { ...finding, detail: `${address}: ${finding.detail}` };
  } catch (error) {
    return failed(
      messageOf(error).replace(connection.uri, address),
      'Start that server, correct the NEO4J_ settings, or unset NEO4J_URI to use a private Neo4j.',
    );
  } finally {
    await store.close();
  }
}

function formatFinding(format: number): Finding {
  if (format > FORMAT_VERSION)
    return failed(`Format ${format}, and this Lodegraph reads up to ${FORMAT_VERSION}.`, 'Upgrade Lodegraph.');
  if (format === 0) return ok('Empty, and set up at the first start');
  if (format < FIRST_FORMAT)
    return failed(
      `Format ${format}, and this Lodegraph reads none before ${FIRST_FORMAT}.`,
      'Set another LODE_HOME or NEO4J_URI to start afresh.',
    );
  return ok(`Format ${format}${format < FORMAT_VERSION ? `, which the next start raises to ${FORMAT_VERSION}` : ''}`);
}

function lacking(problem: string, install: string, archive: Archive, env: NodeJS.ProcessEnv): Finding {
  const download = `${archive.title} from ${setting(archive.mirror, env)}`;
  return setting('LODE_DOWNLOAD', env)
    ? ok(`The first start downloads ${download}`)
    : failed(problem, `${install}, or let \`lode index\` download ${download}: it asks, unless LODE_DOWNLOAD=on.`);
}
