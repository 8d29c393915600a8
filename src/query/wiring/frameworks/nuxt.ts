import type { Call } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { fieldOf, isKnown, NONE, textsOf } from '../values.ts';

function applicationAt(call: Call, folder: string, isSure: boolean): Router | undefined {
  const config = call.paths.find((file) =>
    ['nuxt', 'nitro'].some((name) => file.startsWith(`${folder}${name}.config.`)),
  );
  if (!config && !isSure) return undefined;
  const settings = config ? (call.exported(config, 'default').origin?.operands.at(0) ?? NONE) : NONE;
  const prefix = textsOf(fieldOf(fieldOf(settings, 'app'), 'baseURL')).find(isKnown) ?? '';
  const router = call.router({ isRoot: true, prefix }, `nuxt ${folder}`);
  const middleware =
    router.registrations.length > 0 ? [] : call.paths.filter((file) => file.startsWith(`${folder}server/middleware/`));
  call.use(
    router,
    '',
    middleware.map((file) => call.exported(file, 'default')),
    true,
  );
  return router;
}

export default {
  files: [
    {
      pattern:
        /^((?:.*?\/)??)server\/(?:routes\/|(?=api\/))(.*?)(?:(?<=\/)index)?(?:\.(get|post|put|patch|delete|head|options))?(?<!\.(?:d|test|spec))\.[cm]?[jt]s$/,
      rule(call, [, folder = '', path = '', method = 'ANY']) {
        const handler = call.named('default');
        const maker = handler.origin?.callee;
        const router = applicationAt(call, folder, maker?.is === 'library' && /EventHandler$/i.test(maker.path));
        if (handler !== NONE) call.route(router, method, pathOfFolders(path), [handler]);
      },
    },
    {
      pattern: /^((?:.*?\/)??)(?:app\/)?pages\/(.*?)(?:(?<=\/)index)?\.vue$/,
      beside: /nuxt\.config\./,
      rule: (call, [, folder = '', path = '']) =>
        call.route(applicationAt(call, folder, false), 'GET', pathOfFolders(path), [call.component], { isPage: true }),
    },
  ],
} satisfies Framework;
