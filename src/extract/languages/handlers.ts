import { cut, MAX_EXPRESSION } from '../text.ts';

/* What tells an inline handler of a route from any other callback, by syntax alone and in any language. */

const VERB = /^(get|post|put|patch|delete|head|options|trace|connect|all|any)$/i;
const REGISTERS = /^(route|handle(func)?|method(func)?)$/i;
const WRITTEN_PATH = /^([A-Z]+ +\S*)?\/|^\*?$/;
/** `db.get(sql, …)` and `http.get(url, …)` look like routes too, so a path that is not written out needs one of these. */
const NAMED_AS_PATH = /[Pp]ath|[Rr]oute|[Pp]refix|[Ee]ndpoint|["'`}]\/|(^|[.:])[A-Z][A-Z\d_]+$/;
const NAMED_AS_ROUTER = /(app|router|routes?|server|api|fastify|hono|mux|group|engine)$/i;

/** An argument of a call. */
export interface Written {
  /** Without its quotes, if it is a string or a template. */
  text: string;
  isString: boolean;
}

/** A method call whose last argument holds a function literal. */
export interface Registration {
  method: string;
  /** The source of what the method is called on. */
  receiver: string;
  /** The arguments before the last. */
  leading: readonly Written[];
  /** The method of the request, where something other than the call says it. */
  verb?: string;
  /** Whether the literal's parameters show that it serves requests. */
  takesRequest?: boolean;
}

/** The name of the handler that a call registers, such as `GET /:id`, if it is one. */
export function handlerName({ method, receiver, leading, verb, takesRequest }: Registration): string | undefined {
  if (!mayRegister(method)) return undefined;
  const [first, second] = leading;
  // `Method("GET", "/x", …)` and `Handle(http.MethodGet, "/x", …)`
  const given = !isVerb(method) && second ? first?.text.replace(/^.*\bMethod/, '') : undefined;
  const hasVerb = given !== undefined && isVerb(given);
  const path = hasVerb ? second : first;
  if (!path) return undefined;
  const { text, isString } = path;
  const isPath =
    takesRequest ||
    (isString && !text.startsWith('${')
      ? WRITTEN_PATH.test(text)
      : NAMED_AS_ROUTER.test(receiver) || NAMED_AS_PATH.test(text));
  if (!isPath) return undefined;
  const written = cut(text.replace(/\s+/g, ' '), MAX_EXPRESSION);
  if (/^[A-Z]+ /.test(written)) return written;
  const word = hasVerb ? given : (verb ?? method);
  return `${isVerb(word) ? word.toUpperCase() : word} ${written || '""'}`;
}

export function mayRegister(method: string): boolean {
  return isVerb(method) || REGISTERS.test(method);
}

export function isVerb(word: string): boolean {
  return VERB.test(word);
}
