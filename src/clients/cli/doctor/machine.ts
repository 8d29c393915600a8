import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../../core/errors.ts';
import { freeBytes, MB } from '../../../core/host/disk.ts';
import { lodeCache, lodeHome } from '../../../core/host/home.ts';
import { findOnPath } from '../../../core/host/programs.ts';
import { setting } from '../../../core/settings.ts';
import type { Language } from '../../../extract/languages/language.ts';
import { IN_A_SANDBOX } from '../../../server/process/home.ts';
import { megabytes } from '../../../store/neo4j/disk.ts';
import { jarsIn } from '../../../store/neo4j/download.ts';
import { gitOrRefuse } from '../../../workspace/git/git.ts';
import { gitFolderOf } from '../../../workspace/git/worktree.ts';
import { ancestors } from '../../../workspace/scope/paths.ts';
import { type Finding, failed, ok, warning } from './finding.ts';

const OLDEST_NODE = '20.19';
/** The first with `--config-env`. */
const OLDEST_GIT = '2.31';
/** Neo4j, its archive of classes, a Java and the model. */
const DOWNLOADS = 600 * MB;

export function checkNode(version: string): Finding {
  return isOlder(version, OLDEST_NODE)
    ? failed(`Node ${version} is too old.`, `Install Node ${OLDEST_NODE} or newer.`)
    : ok(`Node ${version}`);
}

export async function checkGit(env: NodeJS.ProcessEnv): Promise<Finding> {
  const fix = `Install git ${OLDEST_GIT} or newer (https://git-scm.com).`;
  const [program] = findOnPath('git', env);
  if (!program) return failed('git is not on the PATH.', fix);
  const answer = await promisify(execFile)(program, ['--version'], { env, timeout: 30_000 }).catch(() => null);
  const version = /\d+\.\d+(\.\d+)?/.exec(answer?.stdout ?? '')?.[0];
  if (!version) return failed(`${program} does not run.`, fix);
  if (isOlder(version, OLDEST_GIT)) return failed(`git ${version} is too old.`, fix);
  try {
    if (gitFolderOf(process.cwd())) await gitOrRefuse(process.cwd(), 'rev-parse', '--git-dir');
    return ok(`git ${version}`);
  } catch (error) {
    return failed(messageOf(error), 'Do what git says there.');
  }
}

export function checkFolder(folder: string, variable: string): Finding {
  const existing = nearestExisting(folder);
  const fix = `Set ${variable} to a folder of yours.`;
  if (!fs.statSync(existing).isDirectory()) return failed(`${existing} is not a folder.`, fix);
  try {
    fs.accessSync(existing, fs.constants.W_OK | fs.constants.X_OK);
  } catch {
    return failed(`${existing} cannot be written.`, `${fix} ${IN_A_SANDBOX}`);
  }
  return ok(existing === folder ? folder : `${folder}, which the first start makes`);
}

export function checkDisk(env: NodeJS.ProcessEnv): Finding {
  const [home, cache, reserve] = [lodeHome(env), lodeCache(env), setting('LODE_DISK_RESERVE', env)];
  const freeAt = (folder: string): number => freeBytes(nearestExisting(folder));
  const free = freeAt(home);
  if (free < reserve)
    return failed(
      `${megabytes(free)} are free for ${home}, and indexing leaves ${megabytes(reserve)}.`,
      'Free some space there, lower LODE_DISK_RESERVE, or set LODE_HOME to another disk.',
    );
  if (!fs.existsSync(jarsIn(cache)) && freeAt(cache) < DOWNLOADS)
    return warning(
      `${megabytes(freeAt(cache))} are free for ${cache}, and the downloads can take ${megabytes(DOWNLOADS)}.`,
      'Free some space there, or set LODE_CACHE to another disk.',
    );
  return ok(Number.isFinite(free) ? `${megabytes(free)} free` : 'The file system reports no size');
}

/** Nothing is run, as `go` and rustup's `cargo` may download a toolchain even to print their version. */
export function checkToolchain(
  name: string,
  toolchain: NonNullable<Language['toolchain']>,
  env: NodeJS.ProcessEnv,
): Finding {
  const [found] = toolchain.programs.flatMap((program) => findOnPath(program, env));
  if (found) return ok(found);
  return warning(
    `\`${toolchain.programs[0]}\` is not on the PATH.`,
    `To index ${name}, install ${toolchain.title}, then run \`lode stop\`.`,
  );
}

function nearestExisting(folder: string): string {
  return ancestors(folder).find((each) => fs.existsSync(each)) ?? path.parse(folder).root;
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
