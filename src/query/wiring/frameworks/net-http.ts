import { type Call, mayBeRouter, routersIn } from '../call.ts';
import type { Router } from '../findings.ts';
import type { Framework } from '../framework.ts';
import { makesRouter, methodRequest } from '../rules.ts';
import { textsOf, UNKNOWN } from '../values.ts';

const HTTP = 'net/http';

/** `GET example.com/items/{id}`. A pattern that ends in a slash serves all under it. */
function handle(call: Call, router: Router | undefined): void {
  const handler = call.at(1);
  const { callee, operands } = handler.origin ?? {};
  const stripped = callee?.is === 'library' && callee.path.endsWith('.StripPrefix') && operands?.at(1);
  if (router && stripped && mayBeRouter(stripped)) router.hasUnknownMount = true;
  for (const pattern of textsOf(call.at(0))) {
    const [, method = 'ANY', path = ''] = /^(?:([A-Z]+)\s+)?(?:[\w.]+(?=\/))?(.*)$/s.exec(pattern) ?? [];
    const children = routersIn(handler);
    // Without `StripPrefix`, a mux under it sees the whole path.
    for (const child of children)
      call.mount(router, '', child, { middleware: [handler], only: stripped ? undefined : path.replace(/\{.*/, '') });
    if (children.length === 0) call.route(router, method, path, [handler], { servesBelow: path.endsWith('/') });
  }
}

export default {
  packages: [HTTP, `${HTTP}/httptest`],
  hint: /Handle(Func)?\(|ServeMux|NewRequest|\.(Get|Post|Head|PostForm)\(/,
  rules: {
    [`{${HTTP}.NewServeMux,${HTTP}.ServeMux,type ${HTTP}.ServeMux}`]: makesRouter(`${HTTP}.mux`, {
      isRoot: true,
      keepsSlash: true,
    }),
    [`${HTTP}.mux.{Handle,HandleFunc}`]: (call) => handle(call, call.state.router),
    [`${HTTP}.{Handle,HandleFunc}`]: (call) => handle(call, call.router({ isRoot: true, keepsSlash: true }, HTTP)),
    [`${HTTP}.StripPrefix`](call) {
      const [child] = routersIn(call.at(1));
      const router = child && call.router({ keepsSlash: true });
      call.mount(router, call.at(0), child);
      return router ? call.make(`${HTTP}.mux`, { router }) : UNKNOWN;
    },
    [`${HTTP}{,/httptest}.NewRequest`]: methodRequest,
    [`${HTTP}{,/httptest}.NewRequestWithContext`]: (call) => call.request(call.at(1), call.at(2)),
    [`{${HTTP}.Client,type ${HTTP}.Client}`]: (call) => call.make(`${HTTP}.DefaultClient`),
    [`${HTTP}{,.DefaultClient}.{Get,Head,Post,PostForm}`]: (call) =>
      call.request(call.name.replace('Form', ''), call.at(0)),
  },
} satisfies Framework;
