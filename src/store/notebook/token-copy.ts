import { isDeepStrictEqual } from 'node:util';
import { readState, writeDurably } from '../../core/host/files.ts';
import { packed } from '../properties.ts';
import { int, type Parameters, type Store } from '../store.ts';

/** The copies of a database's tokens are numbered, and the database records the number of the last. */
export interface TokenCopy {
  number: number;
  tokens: Parameters[];
}

export async function copyTokens(store: Store, file: string): Promise<void> {
  const number = Math.max(Date.now(), (readState<TokenCopy>(file)?.number ?? 0) + 1);
  const [row] = await store.write((run) => run<TokenCopy>('server/tokens/stored', { number: int(number) }));
  await writeDurably(file, [JSON.stringify({ number, tokens: row?.tokens ?? [] })]);
}

/** A database that is new, or older than the copy, gets the copy's tokens, so none is lost and none that was revoked comes back. */
export async function reconcileTokens(store: Store, file: string, stored: TokenCopy): Promise<void> {
  const copy = readState<TokenCopy>(file) ?? { number: 0, tokens: [] };
  if (isDeepStrictEqual(copy, stored)) return;
  if (copy.number > stored.number)
    await store.write((run) => run('server/tokens/recover', { tokens: copy.tokens.map((each) => packed(each, [])) }));
  await copyTokens(store, file);
}
