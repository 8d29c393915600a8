import type { Call } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { NONE } from '../values.ts';

function applicationAt(call: Call, folder: string, isSure: boolean): Router | undefined {
  const hasConfig = call.paths.some((file) =>
    ['nuxt', 'nitro'].some((name) => file.startsWith(`${folder}${name}.config.`)),
  );
  return hasConfig || isSure ? call.router({ isRoot: true }, `nuxt ${folder}`) : undefined;
}

export default {
  files: [
    {
      pattern:
        /^((?:.*?\/)??)server\/(?:routes\/|(?=api\/))(.*?)(?:\/?\bindex)?(?:\.(get|post|put|patch|delete|head|options))?(?<!\.(?:d|test|spec))\.[cm]?[jt]s$/,
      rule(call, [, folder = '', path = '', method = 'ANY']) {
        const handler = call.named('default');
        const maker = handler.origin?.callee;
        const router = applicationAt(call, folder, maker?.is === 'library' && /EventHandler$/i.test(maker.path));
        if (handler !== NONE) call.route(router, method, pathOfFolders(path), [handler]);
      },
    },
    {
      pattern: /^((?:.*?\/)??)(?:app\/)?pages\/(.*?)(?:\/?\bindex)?\.vue$/,
      beside: /nuxt\.config\./,
      rule: (call, [, folder = '', path = '']) =>
        call.route(applicationAt(call, folder, false), 'GET', pathOfFolders(path), [call.component], { isPage: true }),
    },
  ],
} satisfies Framework;
