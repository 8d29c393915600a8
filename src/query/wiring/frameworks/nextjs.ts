import type { Call } from '../call.ts';
import type { Router } from '../findings.ts';
import { type Framework, METHODS } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { fieldOf, firstOf, isKnown, NONE, textsOf } from '../values.ts';

const OF_NEXT = { beside: /next\.config\./, dependency: 'next' };

/** Its application, if the folder is one. Other tools have folders called `app` and `pages` too. */
function applicationAt(call: Call, folder: string, isSure: boolean): Router | undefined {
  const config = call.paths.find((file) => file.startsWith(`${folder}next.config.`));
  if (!config && !isSure) return undefined;
  const prefix = config && textsOf(fieldOf(call.exported(config, 'default'), 'basePath')).find(isKnown);
  const router = call.router({ isRoot: true, prefix: prefix || '' }, `next ${folder}`);
  const middleware = call.paths.find(
    (file) => file.startsWith(folder) && /^(src\/)?(middleware|proxy)\.[jt]s$/.test(file.slice(folder.length)),
  );
  if (middleware && router.registrations.length === 0)
    call.use(
      router,
      '',
      ['middleware', 'proxy', 'default'].map((name) => call.exported(middleware, name)),
      true,
    );
  return router;
}

function inApp(call: Call, [, folder = '', folders = '', kind]: RegExpExecArray): void {
  // A folder such as `(.)photo` shows another route in place.
  const router = /\(\.+\)/.test(folders) ? undefined : applicationAt(call, folder, true);
  const path = pathOfFolders(folders);
  if (kind === 'page')
    call.route(router, 'GET', path, [firstOf(call.named('default'), call.component)], { isPage: true });
  else
    for (const method of METHODS)
      if (call.named(method) !== NONE) call.route(router, method, path, [call.named(method)]);
}

function page(call: Call, [, folder = '', path = '']: RegExpExecArray): void {
  const isApi = /^api(\/|$)/.test(path);
  const router = applicationAt(call, folder, isApi);
  if (call.named('default') !== NONE)
    call.route(router, isApi ? 'ANY' : 'GET', pathOfFolders(path), [call.named('default')], { isPage: !isApi });
}

export default {
  files: [
    { pattern: /^((?:.*?\/)??)(?:src\/)?app\/((?:[^_][^/]*\/)*)(route)\.[jt]sx?$/, rule: inApp },
    { pattern: /^((?:.*?\/)??)(?:src\/)?app\/((?:[^_][^/]*\/)*)(page)\.([jt]sx?|mdx)$/, ...OF_NEXT, rule: inApp },
    {
      pattern: /^((?:.*?\/)??)(?:src\/)?pages\/(?=api\/)(.*?)(?:(?<=\/)index)?(?<!\.(?:d|test|spec))\.[jt]sx?$/,
      ...OF_NEXT,
      rule: page,
    },
    {
      pattern: /^((?:.*?\/)??)(?:src\/)?pages\/(?!_|api\/)(.*?)(?:(?<=\/)index)?(?<!\.(?:d|test|spec))\.[jt]sx?$/,
      beside: /next\.config\./,
      rule: page,
    },
  ],
} satisfies Framework;
