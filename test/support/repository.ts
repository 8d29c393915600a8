import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/**
 * Writes a fixture to a new folder, which is a git repository unless told otherwise. A file is its text, a
 * `{ link }`, any other object as JSON, or null to delete it.
 */
export function repository(files, { name = 'repo', git: withGit = true } = {}) {
  const root = path.join(scratchFolder(), name);
  fs.mkdirSync(root);
  const repo = checkout(root);
  if (withGit) repo.git('init', '-q', '-b', 'main');
  repo.write(files);
  return repo;
}

/** A new worktree of a repository, at its last commit. */
export function worktree(main, root = path.join(scratchFolder(), 'branch')) {
  main.git('worktree', 'add', '-q', root);
  return checkout(root);
}

function checkout(root) {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([variable]) => !variable.startsWith('GIT_'))),
    GIT_CONFIG_GLOBAL: os.devNull,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();

  function write(changes) {
    for (const [file, content] of Object.entries<{ link?: string } | string | null>(changes)) {
      const target = path.join(root, file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      if (content === null) fs.rmSync(target, { recursive: true });
      else if (typeof content === 'string') fs.writeFileSync(target, dedent(content));
      else if (content.link) fs.symlinkSync(content.link, target);
      else fs.writeFileSync(target, JSON.stringify(content));
    }
  }

  function commit(when = new Date()) {
    Object.assign(env, { GIT_COMMITTER_DATE: when.toISOString() });
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  }

  return { root, git, write, commit, read: (file) => fs.readFileSync(path.join(root, file), 'utf8') };
}

/** An empty folder that lasts as long as the test file. */
export function scratchFolder() {
  folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lode-test-'))));
  return folders.at(-1) as string;
}

/** A text that opens with a line break loses it and its indentation, so its first written line is line 1. */
export function dedent(text) {
  const [, indent] = /^\n( +)\S/.exec(text) ?? [];
  return indent ? `${text.replaceAll(`\n${indent}`, '\n').trim()}\n` : text;
}
