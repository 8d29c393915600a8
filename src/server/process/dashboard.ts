import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { packageFile } from '../../core/host/package.ts';

const FOLDER = packageFile('dist/web/');
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

export function isDashboard(route: string): boolean {
  return route === '/ui' || route.startsWith('/ui/');
}

/** The dashboard's files, which hold no data. Every address of a view gets the same page. */
export async function serveDashboard(route: string, response: ServerResponse): Promise<void> {
  const asset = /^\/ui\/(assets\/\w[\w.-]*)$/.exec(route)?.[1];
  const file = asset ?? 'index.html';
  const body = await readFile(new URL(file, FOLDER)).catch(() => {
    throw new LodeError(
      'NOT_FOUND',
      asset ? 'There is no such file.' : 'The dashboard is not built. Run: npm run build',
    );
  });
  response
    .writeHead(200, {
      'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream',
      // An asset's name holds its hash.
      'cache-control': asset ? 'max-age=31536000, immutable' : 'no-cache',
      'content-security-policy': POLICY,
      'referrer-policy': 'no-referrer',
    })
    .end(body);
}
