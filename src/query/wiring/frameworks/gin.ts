import type { Framework } from '../framework.ts';
import { makesRouter } from '../rules.ts';
import { joined, text, UNKNOWN } from '../values.ts';

const GIN = 'github.com/gin-gonic/gin';

export default {
  packages: [GIN],
  rules: {
    [`{${GIN}.New,${GIN}.Default,type ${GIN}.Engine}`]: makesRouter(`${GIN}.router`, {
      isRoot: true,
      keepsSlash: true,
    }),
    [`type ${GIN}.{RouterGroup,IRouter,IRoutes}`]: makesRouter(`${GIN}.router`, { keepsSlash: true }),
    [`${GIN}.router{,.RouterGroup}.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Any}`]: (call) =>
      call.route(call.state.router, call.name, call.at(0), [UNKNOWN, ...call.from(1)]),
    [`${GIN}.router.Static{,FS,File,FileFS}`](call) {
      const path = call.name.includes('File') ? call.at(0) : joined([call.at(0), text('/*filepath')]);
      for (const method of ['GET', 'HEAD']) call.route(call.state.router, method, path, [UNKNOWN], { isPage: true });
    },
    [`${GIN}.router.{Handle,Match}`]: (call) => call.route(call.state.router, call.at(0), call.at(1), call.from(2)),
    [`${GIN}.router{,.RouterGroup}.Group`]: (call) => call.group(`${GIN}.router`, call.at(0), call.from(1)),
    [`${GIN}.router.Use`]: (call) => call.use(call.state.router, '', call.from(0)),
  },
} satisfies Framework;
