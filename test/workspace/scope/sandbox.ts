import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { LodeError } from '../../../src/core/errors.ts';
import { projectId } from '../../../src/workspace/scope/ids.ts';
import { claimScope, findScope } from '../../../src/workspace/scope/scope.ts';

/** A temporary working directory with its own LODE_HOME, and a stand-in for the service's ownership checks. */
export function sandbox(variables = {}) {
  const top = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'lode-scope-')));
  const before = process.cwd();
  process.chdir(top);
  onTestFinished(() => {
    process.chdir(before);
    rmSync(top, { recursive: true, force: true });
  });

  const env = { LODE_HOME: path.join(top, 'home'), ...variables };
  const pathHashes = new Map();
  const sourceKeys = new Map();
  const service = async (claim) => {
    const { project, pathHash, sourceKey } = claim;
    const dataset = `${project}/${claim.dataset}`;
    if (pathHash && (pathHashes.get(project) ?? pathHash) !== pathHash) throw new LodeError('PROJECT_TAKEN', project);
    if (!claim.takeOver && (sourceKeys.get(dataset) ?? sourceKey) !== sourceKey) {
      throw new LodeError('DATASET_TAKEN', dataset);
    }
    if (pathHash) pathHashes.set(project, pathHash);
    sourceKeys.set(dataset, sourceKey);
    return claim;
  };

  const folder = (name) => {
    const made = path.resolve(top, name);
    mkdirSync(made, { recursive: true });
    return made;
  };
  return {
    top,
    env,
    pathHashes,
    sourceKeys,
    folder,
    cd: (name) => process.chdir(folder(name)),
    repository(name) {
      execFileSync('git', ['init', '--quiet', folder(name)]);
      return folder(name);
    },
    settings(name, content) {
      const file = path.join(folder(path.join(name, '.context')), 'auto-scope.json');
      writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
      return file;
    },
    /** Two folders with one id at a hash length of 1. */
    collidingFolders() {
      const seen = new Map();
      for (let n = 0; ; n++) {
        const root = path.join(top, String(n), 'app');
        const twin = seen.get(projectId(root, 1));
        if (twin) return [folder(twin), folder(root)];
        seen.set(projectId(root, 1), root);
      }
    },
    find: (request = {}) => findScope({ env, ...request }),
    index: (request = {}) => claimScope({ env, ...request }, service),
    history: () => JSON.parse(readFileSync(path.join(env.LODE_HOME, 'auto-scope.json'), 'utf8')).history,
  };
}

/** The message of the BAD_INPUT error that `action` must throw. */
export function badInput(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof LodeError && error.code === 'BAD_INPUT') return error.message;
    throw error;
  }
  throw new Error('Expected a BAD_INPUT error');
}
