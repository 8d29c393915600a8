import { LodeError } from '../../core/errors.ts';
import { setting } from '../../core/settings.ts';
import { findScope, type Scope } from '../../workspace/scope/scope.ts';
import { connect } from '../service/connect.ts';
import { Api, type RequestScope } from '../shared/api.ts';
import { offeringDownloads } from './offer.ts';
import { progress, warn } from './output.ts';

export interface GlobalOptions {
  json?: boolean;
  project?: string;
  dataset?: string;
  session?: string;
}

/** The CLI's way to the service, which it starts if need be. `meanwhile` gets one that is starting, and may say that it is done with it. */
export async function openApi(meanwhile?: (api: Api) => Promise<boolean>): Promise<Api> {
  try {
    const service = await offeringDownloads((env) =>
      connect({ env, onProgress: progress.step, meanwhile: meanwhile && ((starting) => meanwhile(new Api(starting))) }),
    );
    return new Api(service, (step, isPassing) => {
      if (process.stderr.isTTY || !isPassing) progress.step(step);
    });
  } finally {
    progress.clear();
  }
}

export function checkFresh({ at, fresh }: Pick<RequestScope, 'at' | 'fresh'>): void {
  if (fresh && at !== undefined)
    throw new LodeError('BAD_INPUT', '--fresh asks for the present and --at for the past. Give one of them.');
}

/** The session that a command is run in. */
export function sessionOf({ session }: GlobalOptions): string | undefined {
  return session ?? setting('LODE_SESSION');
}

export function currentScope({ project, dataset }: GlobalOptions, path?: string): Scope {
  const scope = findScope({ path, project, dataset });
  scope.warnings.forEach(warn);
  return scope;
}
