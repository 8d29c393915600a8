import { ANY_NAME } from '../../../core/graph/mentions.ts';
import { PATH_CALLS } from '../../../extract/sketch/signs.ts';
import type { Framework } from '../framework.ts';
import { mayRun } from '../handlers.ts';
import { firstOf, isKnown, isText, NONE, text, textsOf, UNKNOWN, type Value } from '../values.ts';

const VERB = /^(get|post|put|patch|delete|head|options)$/i;
const startsWithPath = (value: Value): boolean =>
  textsOf(value).some((each) => /^[\u{e000}\u{e001}]?\/(?!\/)|^\u{e002}/u.test(each));

/** Calls that look like routes or requests, and are made on something that no other table knows. */
export default {
  isCommon: true,
  packages: [PATH_CALLS],
  rules: {
    'any call'(call) {
      const { name, decorated, operands, state } = call;
      // A router's or a client's method that is picked at run time.
      if (name === ANY_NAME && state.router && operands.positional.length > 1 && !isText(call.at(1)))
        call.route(state.router, 'ANY', call.at(0), call.from(1));
      else if (name === ANY_NAME && !call.isUnknown && startsWithPath(call.at(0))) call.request(UNKNOWN, call.at(0));
      // A generated client describes each request: `send({ method: 'GET', url: '/items' })`.
      for (const each of operands.positional) {
        const address = each.is === 'record' ? firstOf(...['url', 'path'].map((key) => ownField(each, key))) : NONE;
        const method = firstOf(ownField(each, 'method'), VERB.test(name) ? text(name) : NONE);
        if (address !== NONE && method !== NONE && ownField(each, 'handler') === NONE && startsWithPath(address))
          call.request(method, address, { base: () => UNKNOWN, isDescription: true });
      }
      if (
        !call.isUnknown ||
        call.receiver === NONE ||
        !(VERB.test(name) || name === 'route') ||
        !startsWithPath(call.at(0))
      )
        return;
      const last = call.at(-1);
      const isRoute = decorated !== NONE || (mayRun(last) && !last.origin && textsOf(call.at(0)).every(isKnown));
      if (isRoute)
        call.route(
          call.router({ framework: undefined }),
          name === 'route' ? 'ANY' : name,
          call.at(0),
          decorated === NONE ? call.from(1) : [decorated],
        );
      else if (name !== 'route') call.request(name, call.at(0), { isGuess: true });
    },
  },
} satisfies Framework;

function ownField(record: Value, name: string): Value {
  return (record.is === 'record' && record.fields.find((field) => field.name === name)?.value) || NONE;
}
