import { spawn } from 'node:child_process';
import { attempt, LodeError } from '../../core/errors.ts';
import { killTree } from '../../core/host/processes.ts';
import { gitCommand, gitProgram } from '../git/git.ts';
import type { Repository } from './address.ts';

export interface TransferOptions {
  signal: AbortSignal;
  onStep(step: string): void;
  /** How long git may be silent. */
  patienceMs?: number;
}

const PATIENCE_MS = 60_000;
const MAX_TRANSFER_MS = 60 * 60_000;
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};
/**
 * git ends with the same status whatever went wrong. So it gets one more credential helper, which it asks only when the
 * server wants credentials and the user's own helpers have none. That one gives none either, and prints this word.
 */
const SIGN_IN_WANTED = 'lode-sign-in-wanted';
const LAST_HELPER = `credential.helper=!f() { if [ "$1" = get ]; then echo ${SIGN_IN_WANTED} >&2; fi; }; f`;
const PROGRESS = /^(?:remote: )?(?:[A-Z][a-z]+ (?:objects|deltas):|Total \d)/;

/** Runs a git command that talks to the remote, and gives what it prints. It asks nothing, and is ended if it stalls. */
export async function transfer(
  root: string,
  { address, credentials }: Repository,
  args: string[],
  { signal, onStep, patienceMs = PATIENCE_MS }: TransferOptions,
): Promise<string> {
  // In a variable, the credentials show in no list of processes, and no helper gets to save them.
  const header = credentials && `Authorization: Basic ${Buffer.from(credentials).toString('base64')}`;
  const signIn = header ? ['--config-env=http.extraHeader=LODE_GIT_HEADER'] : [];
  const hasGroup = process.platform !== 'win32';
  const { argv, env } = await gitCommand(root, [...signIn, '-c', LAST_HELPER, ...args], { isOnline: true });
  signal.throwIfAborted();
  const child = spawn(gitProgram(), argv, {
    env: { ...env, ...NO_PROMPTS, LODE_GIT_HEADER: header },
    stdio: ['ignore', 'pipe', 'pipe'],
    // Without a terminal, ssh cannot ask for a passphrase either.
    detached: hasGroup,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    let [output, errors] = ['', ''];
    let failure: unknown;
    const failed = (cause: string): LodeError => new LodeError('REFUSED', `git could not fetch ${address}: ${cause}`);
    const end = (reason: unknown): void => {
      failure ??= reason;
      attempt(() => (hasGroup ? process.kill(-(child.pid as number)) : killTree(child)));
    };
    const onAbort = (): void => end(signal.reason);
    const silence = setTimeout(() => end(failed(`nothing came for ${patienceMs / 1000} s.`)), patienceMs);
    const deadline = setTimeout(() => end(failed('it took over an hour.')), MAX_TRANSFER_MS);
    signal.addEventListener('abort', onAbort);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      silence.refresh();
      output += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      silence.refresh();
      errors = (errors + text).slice(-4000);
      const percent = /Receiving objects: +(\d+%)/.exec(text)?.[1];
      if (percent) onStep(`Fetching ${address}: ${percent}`);
    });
    child.on('error', () => {
      failure = new LodeError('UNAVAILABLE', 'git is not on the PATH. Install it, and try again.');
    });
    child.on('close', (status) => {
      clearTimeout(silence);
      clearTimeout(deadline);
      signal.removeEventListener('abort', onAbort);
      if (status === 0 && !failure) resolve(output);
      else reject(failure ?? failed(causeOf(errors)));
    });
  });
}

function causeOf(errors: string): string {
  // GitHub asks who you are for a repository that does not exist too.
  if (errors.includes(SIGN_IN_WANTED))
    return "it does not exist, or it is private. For a private one, set up git's credential helper or use its SSH address.";
  const lines = errors.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !PROGRESS.test(line));
  // The user's own settings can put a token in the address that git reports.
  return lines
    .slice(-6)
    .join('\n')
    .replace(/(?<=:\/\/)[^/\s]*@/g, '');
}
