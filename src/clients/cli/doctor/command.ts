import { messageOf } from '../../../core/errors.ts';
import { lodeCache, lodeHome } from '../../../core/host/home.ts';
import { setting } from '../../../core/settings.ts';
import { LANGUAGES } from '../../../extract/languages/all.ts';
import type { GlobalOptions } from '../client.ts';
import { counted, print, safe, table } from '../output.ts';
import { checkExternalNeo4j, checkJars, checkJava, checkOwnStore } from './database.ts';
import { type Finding, failed } from './finding.ts';
import { checkDisk, checkFolder, checkGit, checkNode, checkToolchain } from './machine.ts';
import { checkModel } from './model.ts';
import { checkLocalService, checkRemoteService, checkSettings } from './service.ts';

export async function doctor(options: GlobalOptions): Promise<void> {
  const checks = await examine(process.env);
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const rows = checks.flatMap((check) => {
    const lines = [...check.detail.split('\n'), ...('fix' in check ? [`Fix: ${check.fix}`] : [])];
    return lines.map((line, at) => [...(at === 0 ? [check.status, check.name] : ['', '']), safe(line)]);
  });
  print(options, { ok: failures === 0, checks }, () => [
    ...table(rows),
    '',
    failures === 0 ? 'Nothing stands in the way.' : `${counted(failures, 'check')} failed.`,
  ]);
  if (failures > 0) process.exitCode = 1;
}

export type Check = { name: string } & Finding;

type Checks = Record<string, () => Finding | Promise<Finding>>;

/** Checks what commands would use with these settings. It starts no service, and downloads and writes nothing. */
export function examine(env: NodeJS.ProcessEnv): Promise<Check[]> {
  const checks: Checks = {
    node: () => checkNode(process.versions.node),
    git: () => checkGit(env),
    home: () => checkFolder(lodeHome(env), 'LODE_HOME'),
    cache: () => checkFolder(lodeCache(env), 'LODE_CACHE'),
    ...(setting('LODE_URL', env) ? { service: () => checkRemoteService(env) } : localChecks(env)),
    ...Object.fromEntries(
      Object.values(LANGUAGES).flatMap(({ name, toolchain }) =>
        toolchain
          ? [[`${name.toLowerCase().replace('#', 'sharp')}-toolchain`, () => checkToolchain(name, toolchain, env)]]
          : [],
      ),
    ),
  };
  return Promise.all(
    Object.entries(checks).map(async ([name, check]) => {
      try {
        return { name, ...(await check()) };
      } catch (error) {
        return { name, ...failed(messageOf(error), 'Correct that, and run `lode doctor` again.') };
      }
    }),
  );
}

function localChecks(env: NodeJS.ProcessEnv): Checks {
  const database: Checks = setting('NEO4J_URI', env)
    ? { store: () => checkExternalNeo4j(env) }
    : {
        disk: () => checkDisk(env),
        java: () => checkJava(env),
        neo4j: () => checkJars(env),
        store: () => checkOwnStore(env),
      };
  return {
    settings: () => checkSettings(env),
    ...database,
    service: () => checkLocalService(env),
    model: () => checkModel(env),
  };
}
