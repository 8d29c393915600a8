import type { Framework } from '../framework.ts';
import { makesRouter } from '../rules.ts';

const ECHO = 'github.com/labstack/echo';

export default {
  packages: [ECHO],
  rules: {
    [`{${ECHO}.New,type ${ECHO}.Echo}`]: makesRouter(`${ECHO}.router`, { isRoot: true, keepsSlash: true }),
    [`type ${ECHO}.Group`]: makesRouter(`${ECHO}.router`, { keepsSlash: true }),
    [`${ECHO}.router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Any}`]: (call) =>
      call.route(call.state.router, call.name, call.at(0), [...call.from(2), call.at(1)]),
    [`${ECHO}.router.Group`]: (call) => call.group(`${ECHO}.router`, call.at(0), call.from(1)),
    [`${ECHO}.router.Use`]: (call) => call.use(call.state.router, '', call.from(0)),
  },
} satisfies Framework;
