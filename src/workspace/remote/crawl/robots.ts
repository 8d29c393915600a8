import { createRequire } from 'node:module';
import { LodeError } from '../../../core/errors.ts';
import { decodeText } from '../../../core/text.ts';
import { type Requests, USER_AGENT } from './requests.ts';

// Its declarations describe a default export that the package does not have.
const parse: typeof import('robots-parser').default = createRequire(import.meta.url)('robots-parser');

/** What RFC 9309 asks a crawler to read at the least. */
const MAX_BYTES = 500 * 1024;

export interface Robots {
  allows(url: URL): boolean;
  delayMs: number;
}

/** By RFC 9309, a site with no robots.txt allows everything, and one whose robots.txt cannot be reached allows nothing. */
export async function readRobots(requests: Requests, site: URL): Promise<Robots> {
  const address = new URL('/robots.txt', site);
  const answer = await requests.get(address, { maxBytes: MAX_BYTES, accepts: () => true, objection: () => undefined });
  if (answer.kind !== 'body' && answer.kind !== 'absent')
    throw new LodeError('REFUSED', `${address} could not be read, so nothing was crawled: ${answer.cause}.`);
  const text = answer.kind === 'body' ? decodeText(answer.bytes) : '';
  const rules = parse(address.href, unreserved(text));
  return {
    allows: ({ href }) => rules.isAllowed(unreserved(href), USER_AGENT) === true,
    delayMs: (rules.getCrawlDelay(USER_AGENT) ?? 0) * 1000,
  };
}

/** The RFC has `/%7Ejoe` match `/~joe`, and the library does not. */
function unreserved(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (code) =>
    /[\w.~-]/.test(decodeURIComponent(code)) ? decodeURIComponent(code) : code,
  );
}
