import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, LodeError } from '../../core/errors.ts';
import { writeThroughDraft } from '../../core/host/draft.ts';
import { lodeHome } from '../../core/host/home.ts';
import { prepareHome } from './home.ts';

/** The token that this home's service accepts, made on first use. */
export function localToken(env: NodeJS.ProcessEnv = process.env): string {
  const file = path.join(lodeHome(env), 'token');
  if (!fs.existsSync(file)) createToken(file);
  const token = fs.readFileSync(file, 'utf8').trim();
  if (!token) throw new LodeError('UNAVAILABLE', `The token file is empty: ${file}. Delete it to get a new token.`);
  return token;
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}

/** The time taken says nothing about the token. */
export function isSameToken(offered: string, token: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(offered), digest(token));
}

function createToken(file: string): void {
  prepareHome(path.dirname(file));
  try {
    // A link appears whole and never replaces a file, so racing processes all read the first one's token.
    writeThroughDraft(file, (draft) => draft.write(`${randomBytes(32).toString('hex')}\n`, 0o600), fs.linkSync);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}
