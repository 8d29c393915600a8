import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end. It does not block, so memory can be sampled meanwhile. */
export async function timed(program, args, options) {
  const started = performance.now();
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options });
  const end = () => running.child.kill();
  process.prependListener('exit', end);
  running.child.stdin.end();
  try {
    const { stdout } = await running;
    return { stdout, seconds: (performance.now() - started) / 1000 };
  } finally {
    process.off('exit', end);
  }
}

export function output(cwd, program, ...args) {
  return execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 28,
  }).trim();
}

/** The bytes that a folder takes on its disk. */
export function diskOf(folder) {
  return 1024 * Number.parseInt(output(folder, 'du', '-sk', '.'), 10);
}

/** The errors that `parse` finds in what a checker prints. A failure with none of them is the checker's own. */
export function errorsOf(cwd, program, args, parse) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 900_000,
  });
  if (error) throw error;
  const errors = parse(`${stdout}\n${stderr}`);
  if (status !== 0 && errors.length === 0) throw new Error(`${program} failed: ${stderr}${stdout}`);
  return errors;
}

export function npmInstall(folder, packages) {
  output(folder, 'npm', 'install', '--save-exact', '--ignore-scripts', '--no-audit', '--no-fund', ...packages);
}

/** Makes a folder a git repository with one commit, which is how both tools usually meet code. */
export function commitAll(folder) {
  const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'commit.gpgsign=false', 'gc.auto=0'];
  const git = (...args) => output(folder, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-q', '--no-verify', '-m', 'Add the source');
}
