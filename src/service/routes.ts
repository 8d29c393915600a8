import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type ErrorCode, LodeError } from '../base/errors.ts';
import type { Health } from './health.ts';
import { carriesToken } from './token.ts';

/** The service's front door. Every request has its token checked here, so the app behind it need not. */
export function routes(backend: Backend): RequestListener {
  return (req, res) => {
    route(backend, req, res).catch((error) => {
      if (!(error instanceof LodeError)) backend.log(`${req.method} ${pathOf(req)} failed: ${error?.stack ?? error}`);
      if (res.headersSent) res.destroy();
      else if (error instanceof LodeError)
        sendError(res, error.code === 'UNAVAILABLE' ? 503 : 400, error.code, error.message);
      else sendError(res, 500, 'INTERNAL', 'The service failed. Its log has the details.');
    });
  };
}

export interface Backend {
  health(): Health;
  token(): string;
  /** Waits until the app and its database can take a request. */
  app(): Promise<{ handle: RequestListener; check(): Promise<void> }>;
  stop(): void;
  log(message: string): void;
}

const CHECK_TIMEOUT_MS = 5000;

async function route(backend: Backend, req: IncomingMessage, res: ServerResponse): Promise<void> {
  const path = pathOf(req);
  const reads = req.method === 'GET' || req.method === 'HEAD';
  if (reads && path === '/health') return send(res, 200, backend.health());
  if (reads && path === '/ready') {
    const { ready, phase } = await readiness(backend);
    return send(res, ready ? 200 : 503, { ready, phase });
  }

  if (carriesToken(req.headers.authorization, backend.token())) {
    if (req.method !== 'POST' || path !== '/stop') return (await backend.app()).handle(req, res);
    res.on('close', backend.stop);
    return send(res, 202, { stopping: true });
  }

  if (req.method === 'GET' && path === '/graphql' && req.headers.accept?.includes('text/html')) {
    // Without its query string, this request can get the page's shell but cannot run an operation.
    req.url = path;
    // Why a start failed is not for a caller without a token.
    const app = await backend.app().catch(() => null);
    return app ? app.handle(req, res) : sendError(res, 503, 'UNAVAILABLE', 'The service is stopping.');
  }
  res.setHeader('www-authenticate', 'Bearer');
  sendError(res, 401, 'UNAUTHENTICATED', 'Send the header "Authorization: Bearer <token>". `lode token` prints it.');
}

async function readiness(backend: Backend): Promise<{ ready: boolean; phase: string }> {
  const { state, phase } = backend.health();
  if (state !== 'ready') return { ready: false, phase };
  const ready = await new Promise<boolean>((resolve) => {
    const timer = setTimeout(resolve, CHECK_TIMEOUT_MS, false);
    backend
      .app()
      .then((app) => app.check())
      .then(() => resolve(true))
      .catch(() => resolve(false))
      .finally(() => clearTimeout(timer));
  });
  return { ready, phase: ready ? phase : 'Neo4j does not answer' };
}

function pathOf(req: IncomingMessage): string {
  return req.url?.split('?')[0] ?? '';
}

function sendError(res: ServerResponse, status: number, code: ErrorCode, message: string): void {
  send(res, status, { errors: [{ message, extensions: { code } }] });
}

function send(res: ServerResponse, status: number, body: unknown): void {
  res.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(JSON.stringify(body));
}
