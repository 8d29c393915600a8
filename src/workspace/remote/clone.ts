import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { commitOf, gitOrRefuse } from '../git/git.ts';
import type { Repository } from './address.ts';
import { type TransferOptions, transfer } from './transfer.ts';

const MIN_COMMITS = 1000;
const FETCHED = 'refs/lode/fetched';
const BRANCHES = 'refs/heads/';

/**
 * Brings the clone at `root` up to its remote, making it if need be. The caller holds its lock. It gives the folder that
 * the address named after its ref, if any.
 */
export async function clone(
  repository: Repository,
  root: string,
  options: TransferOptions & { history?: number },
): Promise<{ folder?: string }> {
  const { remote, address } = repository;
  options.onStep(`Fetching ${address}`);
  await prepare(root);
  const listing = [
    'ls-remote',
    '--symref',
    remote,
    'HEAD',
    ...(repository.tree ? ['refs/heads/*', 'refs/tags/*'] : []),
  ];
  const { ref, folder } = chooseRef(repository, await transfer(root, repository, listing, options));
  // The oldest commit of a shallow clone seems to add every file, so there is one more than is ever read.
  const depth = Math.max(MIN_COMMITS, options.history ?? 0) + 1;
  const flags = ['--progress', `--depth=${depth}`, '--no-recurse-submodules', '--no-auto-gc'];
  await transfer(root, repository, ['fetch', ...flags, remote, `+${ref}:${FETCHED}`], options);
  await checkOut(root, address, ref);
  return { folder };
}

async function prepare(root: string): Promise<void> {
  const state = path.join(root, '.git');
  mkdirSync(path.join(state, 'info'), { recursive: true });
  // A killed git leaves its locks behind.
  for (const file of readdirSync(state, { recursive: true, encoding: 'utf8' }))
    if (file.endsWith('.lock')) rmSync(path.join(state, file), { force: true });
  // This beats the repository's own attributes, which could call on any filter or diff driver that the user has set up.
  writeFileSync(path.join(state, 'info/attributes'), '* !filter !diff\n');
  await gitOrRefuse(root, 'init', '-q', '--template=', '--object-format=sha1');
}

function chooseRef({ tree, address, name }: Repository, listing: string): { ref: string; folder?: string } {
  const refs = new Set(listing.split('\n').map((line) => line.split('\t')[1]));
  const [first = '', ...rest] = tree?.split('/') ?? ['HEAD'];
  if (first === 'HEAD') {
    if (!/^[\da-f]+\tHEAD$/m.test(listing)) throw new LodeError('NOT_FOUND', `${address} has no commits.`);
    return {
      ref: /^ref: (refs\/heads\/\S+)\tHEAD$/m.exec(listing)?.[1] ?? 'HEAD',
      folder: rest.join('/') || undefined,
    };
  }
  for (let length = rest.length; length >= 0; length--) {
    const short = [first, ...rest.slice(0, length)].join('/');
    const ref = [BRANCHES + short, `refs/tags/${short}`].find((each) => refs.has(each));
    if (ref) return { ref, folder: rest.slice(length).join('/') || undefined };
  }
  if (/^[\da-f]{40}$/i.test(first)) return { ref: first, folder: rest.join('/') || undefined };
  throw new LodeError('NOT_FOUND', `${name} has no branch or tag ${tree}. A commit is named by all its 40 digits.`);
}

async function checkOut(root: string, address: string, ref: string): Promise<void> {
  const run = (...args: string[]): Promise<string> => gitOrRefuse(root, ...args);
  const commit = await commitOf(root, FETCHED);
  if (!commit) throw new LodeError('NOT_FOUND', `${address} names no commit.`);
  await run('checkout', '-q', '--force', '--detach', '--no-recurse-submodules', commit);
  await run('clean', '-qffdx');
  // A branch `fix` from an earlier run would stand in the way of `fix/login`.
  for (const old of (await run('for-each-ref', '--format=%(refname)', BRANCHES)).split('\n'))
    if (old !== '') await run('update-ref', '-d', old);
  if (!ref.startsWith(BRANCHES)) return;
  await run('update-ref', ref, commit);
  await run('symbolic-ref', 'HEAD', ref);
}
