import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { type Caller, checkAllProjects, checkLocal, NOBODY } from '../../core/caller.ts';
import { type ErrorCode, LodeError } from '../../core/errors.ts';
import { reinstalled } from '../../core/host/package.ts';
import { within } from '../../core/timing.ts';
import type { App } from '../app.ts';
import type { Early } from '../early/early.ts';
import { earlyOfHeaders } from '../headers.ts';
import { Admission } from './admission.ts';
import { isDashboard, serveDashboard } from './dashboard.ts';
import { lingerAfterRefusal } from './linger.ts';
import { Metrics } from './metrics.ts';
import { checkHost, checkOrigin } from './origins.ts';
import type { Health } from './record.ts';
import { type GuardSettings, guardSettings } from './settings.ts';

/** The service's front guard. Every request has its origin, token and rate checked here, so the app behind it need not. */
export function routes(backend: Backend, settings = guardSettings({})): RequestListener {
  const guard = new Guard(backend, settings);
  return (req, res) => guard.handle(req, res);
}

export interface Backend {
  health(): Health;
  token(): string;
  /** Waits until the app and its database can take a request. */
  app(): Promise<Pick<App, 'handle' | 'check' | 'identify' | 'load'>>;
  early?: Pick<Early, 'answer' | 'extractAhead'>;
  stop(): void;
  /** Hears that someone waits for the service. */
  wanted?(): void;
  /** Stops for a newer service's sake, if it is this instance and has no work under way. False if it does not. */
  retire?(instance: string | null): boolean;
  /** For what went wrong. */
  log(message: string): void;
  /** Hears of each request that has ended, but for probes and the local user's. */
  logRequest?(entry: Record<string, unknown>): void;
}

const CHECK_TIMEOUT_MS = 5000;
const KNOWN_ROUTES = /^\/(graphql|mcp|export|watch|backup|restore|projects|ui|health|ready|metrics)(?=\/|$)/;
const STATUS: Partial<Record<ErrorCode, number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  BUSY: 503,
};

class Guard {
  private readonly metrics = new Metrics();
  private readonly admission: Admission;
  private readonly callers = new WeakMap<IncomingMessage, Caller>();

  constructor(
    private readonly backend: Backend,
    private readonly settings: GuardSettings,
  ) {
    const identify = async (token: string) => (await this.openApp()).identify(token);
    this.admission = new Admission({ local: backend.token, identify }, settings.rate);
  }

  handle(req: IncomingMessage, res: ServerResponse): void {
    const path = req.url?.split('?')[0] ?? '';
    this.observe(path, req, res);
    lingerAfterRefusal(req);
    res.setHeader('x-content-type-options', 'nosniff');
    this.route(path, req, res).catch((error) => {
      const isOurs = error instanceof LodeError;
      // A client that leaves in the middle of an answer is no fault.
      if (!isOurs && error?.code !== 'ERR_STREAM_PREMATURE_CLOSE')
        this.backend.log(`${req.method} ${path} failed: ${error?.stack ?? error}`);
      if (res.headersSent) res.destroy();
      else
        sendError(
          res,
          isOurs ? error : (reinstalled() ?? new LodeError('INTERNAL', 'The service failed. Its log has the details.')),
        );
    });
  }

  private async route(path: string, req: IncomingMessage, res: ServerResponse): Promise<void> {
    const { backend, admission, settings } = this;
    checkHost(req, settings);
    checkOrigin(req, res, settings);
    const action = `${req.method === 'HEAD' ? 'GET' : req.method} ${path}`;
    if (req.method === 'OPTIONS' && res.hasHeader('access-control-allow-origin')) return void res.writeHead(204).end();
    if (action === 'GET /health' && req.url?.endsWith('?wanted')) backend.wanted?.();
    if (action === 'GET /health') return send(res, 200, backend.health());
    if (action === 'GET /ready') {
      const readiness = await this.readiness();
      return send(res, readiness.ready ? 200 : 503, readiness);
    }
    if (action === 'POST /sign-in') return send(res, 200, { data: { token: admission.redeemTicket(req) } });
    if (action.startsWith('GET ') && isDashboard(path))
      return admission
        .admitStranger(req, 1)
        .then(() => serveDashboard(path, res).catch((error) => Promise.reject(reinstalled() ?? error)));
    if (action === 'GET /') return void res.writeHead(302, { location: '/ui/' }).end();
    const wantsPage = req.method === 'GET' && req.headers.accept?.includes('text/html') && !req.headers.authorization;
    if (wantsPage && path === '/graphql') {
      // Without its query string, this request can get the page's shell but cannot run an operation.
      req.url = path;
      // That page has 9 MB.
      await admission.admitStranger(req, settings.rate);
      return (await this.openApp()).handle(req, res, NOBODY);
    }

    const caller = await admission.identify(req);
    this.callers.set(req, caller);
    await admission.admit(caller, req, res);
    if (action !== 'POST /stop') backend.wanted?.();
    if (action === 'POST /ticket') return send(res, 200, { data: { ticket: admission.issueTicket(req) } });
    if (action === 'GET /metrics') return this.sendMetrics(caller, res);
    if (action === 'POST /extract') {
      checkLocal(caller, 'Indexing a path');
      backend.early?.extractAhead(req);
      return send(res, 202, { data: {} });
    }
    const early = action === 'POST /graphql' && caller.isLocal ? await backend.early?.answer(req) : undefined;
    if (early) return send(res, 200, early);
    if (earlyOfHeaders(req.headers).isOnlyEarly) return void res.writeHead(204).end();
    if (action !== 'POST /stop' && action !== 'POST /retire') return (await backend.app()).handle(req, res, caller);
    checkLocal(caller, 'Stopping the service');
    if (action === 'POST /retire') {
      const stopping = backend.retire?.(new URL(req.url ?? '', 'http://service').searchParams.get('instance')) ?? false;
      return send(res, stopping ? 202 : 409, { stopping });
    }
    res.on('close', backend.stop);
    send(res, 202, { stopping: true });
  }

  /** Why a start failed is not for a caller whose token is not known yet. */
  private openApp(): ReturnType<Backend['app']> {
    return this.backend.app().catch(() => Promise.reject(new LodeError('UNAVAILABLE', 'The service is stopping.')));
  }

  private async readiness(): Promise<{ ready: boolean; phase: string }> {
    const { state, phase } = this.backend.health();
    if (state !== 'ready') return { ready: false, phase };
    const check = this.backend.app().then((app) => app.check());
    const ready = await within(
      CHECK_TIMEOUT_MS,
      check.then(
        () => true,
        () => false,
      ),
    );
    return { ready: ready === true, phase: ready ? phase : 'Neo4j does not answer' };
  }

  private async sendMetrics(caller: Caller, res: ServerResponse): Promise<void> {
    checkAllProjects(caller, 'Reading the metrics');
    const { ready } = await this.readiness();
    const load = ready ? (await this.backend.app()).load() : { ingests: 0, passages: 0 };
    const { type, text } = await this.metrics.report({ ready, ...load });
    res.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
  }

  private observe(path: string, req: IncomingMessage, res: ServerResponse): void {
    const route = KNOWN_ROUTES.exec(path)?.[0] ?? 'other';
    const address = req.socket.remoteAddress;
    const end = this.metrics.begin(route);
    res.on('close', () => {
      // nginx's number for a client that left before the answer.
      const status = res.headersSent ? res.statusCode : 499;
      const ms = Math.round(1000 * end(status));
      const caller = this.callers.get(req);
      if (caller ? caller.isLocal : status < 400 || route === '/ready') return;
      const { method } = req;
      this.backend.logRequest?.({
        method,
        path: path.slice(0, 500),
        status,
        ms,
        address,
        token: caller?.id,
        name: caller?.name,
      });
    });
  }
}

function sendError(res: ServerResponse, { code, message, details }: LodeError): void {
  if (code === 'UNAUTHENTICATED') res.setHeader('www-authenticate', 'Bearer');
  if (code === 'RATE_LIMITED') res.setHeader('retry-after', String(details.retryAfter));
  // The rest of the body is not to be read.
  if (code === 'TOO_LARGE') res.setHeader('connection', 'close');
  send(res, STATUS[code] ?? 400, { errors: [{ message, extensions: { code, ...details } }] });
}

function send(res: ServerResponse, status: number, body: unknown): void {
  res.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(JSON.stringify(body));
}
