import { hash, randomBytes } from 'node:crypto';
import type { Grant } from '../core/caller.ts';
import { int, type Store } from './store.ts';

const SECRET = /^lode_[0-9a-f]{8}_[0-9a-f]{64}$/;

export interface Token extends Grant {
  /** The first part of its secret, by which it is listed and revoked. */
  id: string;
  name: string;
  createdAt: number;
  expiresAt: number | null;
}

/** Only the hash of the secret is stored. That is random enough to need no salt and no slow hash. */
export async function createToken(
  store: Store,
  name: string,
  grant: Grant,
  expiresAt?: number,
): Promise<Token & { token: string }> {
  const id = randomBytes(4).toString('hex');
  const secret = `lode_${id}_${randomBytes(32).toString('hex')}`;
  const parameters = {
    ...grant,
    id,
    name,
    expiresAt: expiresAt === undefined ? null : int(expiresAt),
    hash: hash('sha256', secret),
  };
  const [row] = await store.write((run) => run<{ token: Token }>('server/tokens/create', parameters));
  await store.copies?.updateTokens();
  return { ...(row?.token as Token), token: secret };
}

/** It is read for every request, so a revocation holds at once in all services. */
export async function findToken(store: Store, secret: string): Promise<Token | undefined> {
  if (!SECRET.test(secret)) return undefined;
  const parameters = { hash: hash('sha256', secret) };
  return (await store.read<{ token: Token }>('server/tokens/find', parameters, { fromLeader: true }))[0]?.token;
}

export async function listTokens(store: Store): Promise<Token[]> {
  return (await store.read<{ token: Token }>('server/tokens/list', {}, { fromLeader: true })).map(({ token }) => token);
}

export async function revokeToken(store: Store, id: string): Promise<boolean> {
  const revoked = await store.write((run) => run('server/tokens/revoke', { id }));
  await store.copies?.updateTokens();
  return revoked.length > 0;
}
