import { posix } from 'node:path';
import type { Call } from '../call.ts';
import type { Framework } from '../framework.ts';
import { under } from '../paths.ts';
import { makesRouter, option } from '../rules.ts';
import { fieldOf, firstOf, flattened, forced, isText, NONE, textOf, UNKNOWN, type Value } from '../values.ts';

const HOOKS = ['onRequest', 'preParsing', 'preValidation', 'preHandler'];

function route(call: Call, method: Value | string, path: Value, options: Value, handler: Value): void {
  const middleware = HOOKS.map((hook) => fieldOf(options, hook));
  call.route(call.state.router, method, path, flattened([firstOf(handler, fieldOf(options, 'handler'))]), {
    middleware,
  });
}

/** Each file under the folder is a plugin, with its folders as its prefix. */
function autoload(call: Call, options: Value): void {
  const folder = textOf(fieldOf(options, 'dir'))?.replace(/^.*[\u{e000}\u{e001}]\/*/u, '') ?? '';
  const start = `${posix.join(posix.dirname(call.file), folder)}/`;
  const prefix = textOf(fieldOf(fieldOf(options, 'options'), 'prefix')) ?? '';
  const files = folder
    ? call.paths.filter((file) => file.startsWith(start) && !/\.(d|test|spec)\.\w+$/.test(file))
    : [];
  for (const file of files) {
    const beside = posix.dirname(file);
    const index = files.find((each) => posix.dirname(each) === beside && /\/index\.\w+$/.test(each));
    const isHooks = /\/[_.]?auto_?hooks\.\w+$/i.test(file);
    const path = under(prefix, `${beside}/`.slice(start.length, -1).replace(/(^|\/)_/g, '$1:'));
    const own = textOf(call.exported(file, 'autoPrefix'));
    if (!isHooks && (index ?? file) === file)
      call.invoke(call.exported(file, 'default'), call.group('fastify.app', under(path, own ?? '')));
  }
}

export default {
  packages: ['fastify', 'fastify-plugin', '@fastify/autoload', '@fastify/type-provider-typebox'],
  rules: {
    '{fastify,fastify.fastify,fastify.Fastify}': makesRouter('fastify.app', { isRoot: true }),
    'type fastify.FastifyInstance': makesRouter('fastify.app'),
    'fastify-plugin': (call) => call.at(0),
    'fastify.app.{get,post,put,patch,delete,head,options,all}'(call) {
      const hasOptions = call.operands.positional.length > 2 || forced(call.at(1)).is === 'record';
      route(call, call.name, call.at(0), hasOptions ? call.at(1) : NONE, call.at(hasOptions ? 2 : 1));
    },
    'fastify.app.route': (call) =>
      route(call, option(call, 'method'), firstOf(option(call, 'url'), option(call, 'path')), call.at(0), NONE),
    'fastify.app.register'(call) {
      const plugin = forced(call.at(0));
      // With no caller in sight, the command line of Fastify starts it.
      if (plugin.is === 'library' && /fastify.autoload/.test(plugin.path)) {
        Object.assign(call.state.router ?? {}, { isRoot: true });
        autoload(call, call.at(1));
      } else call.invoke(plugin, call.group('fastify.app', fieldOf(call.at(1), 'prefix')), call.at(1));
    },
    'fastify.app.addHook': (call) => call.use(call.state.router, '', call.from(1), true),
    'fastify.app.inject'(call) {
      const isPlain = isText(call.at(0));
      call.request(
        isPlain ? 'GET' : option(call, 'method'),
        isPlain ? call.at(0) : firstOf(option(call, 'url'), option(call, 'path')),
      );
      return UNKNOWN;
    },
  },
} satisfies Framework;
