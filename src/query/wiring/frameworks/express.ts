import { type Framework, VERBS } from '../framework.ts';
import { makesRouter, usesOrMounts, verbRoute } from '../rules.ts';

export default {
  takesFirst: true,
  packages: ['express', 'express-promise-router'],
  rules: {
    '{express,type express.Express,type express.Application}': makesRouter('express.app', { isRoot: true }),
    '{express.Router,type express.Router,express-promise-router}': makesRouter('express.app'),
    [`express.app.${VERBS}`]: verbRoute,
    'express.app.all': verbRoute,
    'express.app.use': usesOrMounts,
    'express.app.route': (call) => call.group('express.route', call.at(0)),
    'express.route.{get,post,put,patch,delete,head,options,all}': (call) =>
      call.route(call.state.router, call.name, '', call.from(0)),
  },
} satisfies Framework;
