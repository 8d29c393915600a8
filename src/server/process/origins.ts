import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { LodeError } from '../../core/errors.ts';
import type { GuardSettings } from './settings.ts';

/* Where a request is from, and which name it came by. */

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip', 'via'];

/** Another site's page can point its own name at this service, which is why a name must be known. An address cannot be. */
export function checkHost({ headers }: IncomingMessage, { hosts }: GuardSettings): void {
  const name = hostnameOf(`http://${headers.host}`);
  if (LOOPBACK_NAMES.includes(name) || isIP(name.replace(/^\[|\]$/g, '')) || hosts.includes(name)) return;
  throw new LodeError('FORBIDDEN', 'The service does not answer to this name. Add it to LODE_ALLOWED_HOSTS there.');
}

/** Refuses other sites' pages, and lets the allowed ones read the answer. */
export function checkOrigin(
  request: IncomingMessage,
  response: ServerResponse,
  { hosts, origins }: GuardSettings,
): void {
  const { origin, host } = request.headers;
  if (origin === undefined) return;
  if (origins.includes(origin)) {
    response.setHeader('vary', 'origin');
    response.setHeader('access-control-allow-origin', origin);
    response.setHeader('access-control-allow-headers', request.headers['access-control-request-headers'] ?? '');
    response.setHeader('access-control-allow-methods', 'GET, POST, DELETE');
    response.setHeader('access-control-expose-headers', 'mcp-session-id, retry-after, lode-snapshot');
    return;
  }
  const name = hostnameOf(origin);
  // A proxy may have put its own Host in place of the page's.
  const isOwn = name === hostnameOf(`http://${host}`) || hosts.includes(name);
  if (isOwn || (LOOPBACK_NAMES.includes(name) && isFromThisMachine(request))) return;
  throw new LodeError(
    'FORBIDDEN',
    'Pages of this origin may not call the service. Add it to LODE_ALLOWED_ORIGINS there.',
  );
}

/** What a proxy passes on arrives over loopback too. */
export function isFromThisMachine({ socket, headers }: IncomingMessage): boolean {
  return (
    /^(::1|(::ffff:)?127\..*)$/.test(socket.remoteAddress ?? '') &&
    LOOPBACK_NAMES.includes(hostnameOf(`http://${headers.host}`)) &&
    !PROXY_HEADERS.some((name) => name in headers)
  );
}

function hostnameOf(address: string): string {
  return URL.canParse(address) ? new URL(address).hostname : '';
}
