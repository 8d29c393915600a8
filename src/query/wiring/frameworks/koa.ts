import type { Framework } from '../framework.ts';
import { makesRouter, option, usesOrMounts, verbRoute } from '../rules.ts';
import { NONE, textOf } from '../values.ts';

export default {
  takesFirst: true,
  packages: ['koa', 'koa-router', '@koa/router'],
  rules: {
    koa: makesRouter('koa.app', { isRoot: true }),
    '{koa-router,@koa/router}': (call) =>
      call.make('koa.router', { router: call.router({ prefix: textOf(option(call, 'prefix')) ?? '' }) }),
    'koa.router.prefix': (call) => void Object.assign(call.state.router ?? {}, { prefix: textOf(call.at(0)) ?? '' }),
    'koa.router.{get,post,put,patch,delete,head,options,all}': verbRoute,
    'koa.router.allowedMethods': () => NONE,
    'koa.{app,router}.use': usesOrMounts,
  },
} satisfies Framework;
