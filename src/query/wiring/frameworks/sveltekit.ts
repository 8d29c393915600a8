import { type Framework, METHODS } from '../framework.ts';
import { pathOfFolders } from '../paths.ts';
import { fieldOf, forced, isKnown, NONE, textsOf, type Value } from '../values.ts';

export default {
  files: [
    // A page or layout is given what its own `load` functions return, and those of the layouts above it.
    {
      pattern: /^((?:.*\/)?routes\/(?:.*\/)?)\+(page|layout)(?:@[^/]*)?(\.svelte|(?:\.server)?\.[jt]s)$/,
      rule(call, [, folder = '', kind, ending]) {
        const layouts = [...folder.matchAll(/\//g)].map(({ index }) => `${folder.slice(0, index + 1)}layout`);
        const spot = { ...call.spot, at: 0 };
        if (ending === '.svelte') call.demand('injection', 'loads', '', { spot, names: [...layouts, folder + kind] });
        else if (call.named('load') !== NONE) {
          call.offer('injection', 'loads', folder + kind, call.named('load'));
          if (!call.file.includes('+page.server')) call.entryPoint('hook', 'load', call.named('load'));
        }
      },
    },
    {
      pattern: /^((?:.*?\/)?)routes\/((?:.*\/)?)\+(server\.[jt]s|page\.server\.[jt]s|page(?:@[^/]*)?\.svelte)$/,
      rule(call, [, folder = '', folders = '', kind = '']) {
        const config = call.paths.find((file) => file.startsWith(`${folder.replace(/src\/$/, '')}svelte.config.`));
        const base = ['kit', 'paths', 'base'].reduce(fieldOf, config ? call.exported(config, 'default') : NONE);
        const router = call.router({ isRoot: true, prefix: textsOf(base).find(isKnown) ?? '' }, `sveltekit ${folder}`);
        const path = pathOfFolders(folders);
        const route = (method: string, handler: Value, name?: string): void => {
          if (handler !== NONE)
            call.route(router, method, path, [handler], { name, isPage: !kind.startsWith('server') });
        };
        if (kind.startsWith('server')) {
          for (const method of METHODS) route(method, call.named(method));
          route('ANY', call.named('fallback'));
        } else if (kind.startsWith('page.server')) {
          route('GET', call.named('load'));
          const actions = forced(call.named('actions'));
          for (const { name, value } of actions.is === 'record' ? actions.fields : [])
            route('POST', call.byName(value), name);
        } else {
          const server = call.paths.find((file) => file.startsWith(`${folder}routes/${folders}+page.server.`));
          if (!server || call.exported(server, 'load') === NONE) route('GET', call.component);
          else call.entryPoint('route', `GET ${path}`, call.component);
        }
      },
    },
  ],
} satisfies Framework;
