import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { attempt, LodeError } from '../errors.ts';
import { setting } from '../settings.ts';
import { lodeCache } from './home.ts';
import { findOnPath, isProgram } from './programs.ts';
import { exemptHosts, proxyIn } from './proxy.ts';

const OLDEST_VERSION = 21;
/** The versions that Neo4j supports. It runs on those between and after them, with a warning. */
const SUPPORTED = [21, 25];

/**
 * Finds a Java that can run Neo4j: the one `LODE_JAVA` names, else the first in `JAVA_HOME`, PATH or a JVM folder that
 * Neo4j supports, else the first that is new enough.
 */
export async function findJava(env: NodeJS.ProcessEnv, folders = jvmFolders(env, lodeCache(env))): Promise<Java> {
  const named = setting('LODE_JAVA', env);
  const candidates = named
    ? [path.resolve(named), javaIn(named)]
    : [...(env.JAVA_HOME ? [javaIn(env.JAVA_HOME)] : []), ...findOnPath('java', env), ...folders.flatMap(javasUnder)];

  const tooOld: string[] = [];
  let newEnough: Java | undefined;
  for (const program of new Set(candidates.filter(isProgram).map((file) => fs.realpathSync(file)))) {
    const java = await inspectJava(program, env);
    if (!java) continue;
    if (SUPPORTED.includes(java.version)) return java;
    if (java.version >= OLDEST_VERSION) newEnough ??= java;
    else tooOld.push(`Java ${java.version} at ${program}`);
  }
  if (newEnough) return newEnough;
  const found = tooOld.length > 0 ? `only ${tooOld.join(' and ')}` : 'none';
  const where = named ? `LODE_JAVA (${named}) has ${found}` : `${found} was found`;
  throw new NoJava(`Neo4j needs Java ${OLDEST_VERSION} or newer, and ${where}.`);
}

export const INSTALL_JAVA = 'Install one (https://adoptium.net)';

/** `problem` is the message without its advice. */
export class NoJava extends LodeError {
  constructor(readonly problem: string) {
    super(
      'UNAVAILABLE',
      `${problem} ${INSTALL_JAVA}, set LODE_JAVA to where one is, or set NEO4J_URI to use a Neo4j that runs elsewhere.`,
    );
  }
}

export interface Java {
  program: string;
  /** The major version. */
  version: number;
  /** What `java -version` printed, which tells one build from another. */
  banner: string;
}

/** The environment for a JVM, and for Maven or Gradle. The user's own options come last, and so win. */
export function javaEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const options = proxyOptions(env);
  if (options.length === 0) return inUtf8(env);
  return inUtf8({ ...env, JAVA_TOOL_OPTIONS: [...options, env.JAVA_TOOL_OPTIONS ?? ''].join(' ').trim() });
}

/** Java reads no proxy variables. It gets no password, since it prints these options and Maven would not use one. */
function proxyOptions(env: NodeJS.ProcessEnv): string[] {
  const proxies = (['http', 'https'] as const).flatMap((scheme) => {
    const proxy = attempt(() => proxyIn(scheme === 'http' ? 'HTTP_PROXY' : 'HTTPS_PROXY', env));
    if (proxy?.protocol !== 'http:') return [];
    return [`-D${scheme}.proxyHost=${proxy.hostname}`, `-D${scheme}.proxyPort=${proxy.port || 80}`];
  });
  if (proxies.length === 0) return [];
  // Its patterns have no ports and no ranges.
  const names = exemptHosts(env).flatMap((entry) => /^([\w.*-]+)(:\d+)?$/.exec(entry)?.[1] ?? []);
  const exempt = ['localhost', '127.*', '[::1]', ...names.flatMap((name) => [name, `*.${name}`])];
  // Maven heeds the others only with the second from 3.9 on, and with the third from 4 on.
  return [
    ...proxies,
    `-Dhttp.nonProxyHosts=${exempt.join('|')}`,
    '-Daether.connector.http.useSystemProperties=true',
    '-Daether.transport.apache.useSystemProperties=true',
  ];
}

/** Outside a UTF-8 locale, Java on Linux cannot open a path that is not ASCII. */
function inUtf8(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return process.platform === 'linux' ? { ...env, LC_ALL: 'C.UTF-8' } : env;
}

export function javaIn(javaHome: string): string {
  return path.resolve(javaHome, 'bin', process.platform === 'win32' ? 'java.exe' : 'java');
}

/** Null if it does not run. */
export async function inspectJava(program: string, env: NodeJS.ProcessEnv): Promise<Java | null> {
  const options = { env: inUtf8(env), timeout: 30_000, windowsHide: true };
  const result = await promisify(execFile)(program, ['-version'], options).catch(() => null);
  // Java 8 calls itself 1.8.
  const version = result && /version "(?:1\.)?(\d+)/.exec(result.stderr)?.[1];
  return version ? { program, version: Number(version), banner: result.stderr } : null;
}

/** The program in an installed Java's folder, whose home lies deeper on macOS. */
export function javaInBundle(folder: string): string {
  const inner = javaIn(path.join(folder, 'Contents/Home'));
  return isProgram(inner) ? inner : javaIn(folder);
}

/** The folders that hold Javas, each in a folder of its own. */
export function jvmFolders(env: NodeJS.ProcessEnv, cache: string): string[] {
  return [...platformJvmFolders(env), downloadedJavas(cache)];
}

export function downloadedJavas(cache: string): string {
  return path.join(cache, 'java');
}

function javasUnder(folder: string): string[] {
  try {
    const homes = fs.readdirSync(folder).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    return homes.map((name) => javaInBundle(path.join(folder, name)));
  } catch {
    return [];
  }
}

function platformJvmFolders(env: NodeJS.ProcessEnv): string[] {
  const inUserHome = (folder: string) => path.join(os.homedir(), folder);
  const perUser = ['.sdkman/candidates/java', '.jdks'].map(inUserHome);
  if (process.platform === 'win32') {
    const vendors = ['Eclipse Adoptium', 'Java', 'Microsoft', 'Amazon Corretto', 'Zulu'];
    return [...vendors.map((vendor) => path.join(env.ProgramFiles ?? 'C:\\Program Files', vendor)), ...perUser];
  }
  if (process.platform === 'darwin') {
    const bundles = 'Library/Java/JavaVirtualMachines';
    return [`/${bundles}`, inUserHome(bundles), '/opt/homebrew/opt', '/usr/local/opt', ...perUser];
  }
  return ['/usr/lib/jvm', '/usr/lib64/jvm', '/usr/java', '/opt/java', ...perUser];
}

/** Copies the jars that a pom depends on. */
export const COPY_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';

/** A pom that does nothing but depend on some artifacts. */
export function pomOf(artifacts: [group: string, name: string, version: string][]): string {
  const dependencies = artifacts.map(
    ([group, name, version]) =>
      `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`,
  );
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lodegraph</groupId><artifactId>download</artifactId><version>1</version>
  <dependencies>${dependencies.join('')}</dependencies>
</project>
`;
}
