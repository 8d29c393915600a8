import { HOLE, HOLES, OPEN_HOLE } from './values.ts';

/** How an unknown part of a route's path is shown. */
export const UNKNOWN_PART = '…';

const BRACED = /\{(\*{0,2})(\w*)(?::((?:[^{}]|\{[^{}]*\})*)|(\.\.\.|\?))?\}/g;
const ANGLED = /<(?:(\w+)(?:\([^()]*\))?:)?(\w+)>/g;
const COLON = /(?<=^|[/.-]):(\w+)(?:\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\})?([?*+]?)/g;
const NUMERIC = /<int:(\w+)>|:(\w+)[({](?:\\+d|\[0-9\])\+[)}]|\{(\w+):(?:int|(?:\\+d|\[0-9\])\+)\}/g;
const NUMBER = '{0}';
const PARAMETER = /\{[^{}]*\}/g;

/** A path with its parameters written one way: `{id}`, `{id?}` if it is optional, and `{rest...}` if it takes all that follows. */
export function canonical(path: string): string {
  const parameter = (name: string, mark = ''): string => `{${name || 'rest'}${/^[*+.]/.test(mark) ? '...' : mark}}`;
  return path
    .replace(/\{\$\}$/, '')
    .replace(/\{\/:(\w+)\}/g, '/:$1?')
    .replace(ANGLED, (_, type, name) => parameter(name, type === 'path' ? '*' : ''))
    .replace(COLON, (_, name, mark) => parameter(name, mark))
    .replace(BRACED, (_, star, name, type = '', mark) =>
      parameter(name, star || (/^(path|\.[*+])$/.test(type) ? '*' : mark)),
    )
    .replace(/(?<=^|\/)(?:\*+(\w*)|\(\.\*\))$/, (_, name) => parameter(name, '*'))
    .replace(HOLES, UNKNOWN_PART);
}

/** The paths that a regular expression matches. What cannot be spelled out is unknown. */
export function pathsOfPattern(pattern: string): string[] {
  const path = pattern.replace(
    /\((?:\?P?<(\w+)>)?(?!\?)((?:\[[^\]]*\]|[^()[]|\([^()]*\))*)\)/g,
    (_, name = 'part', inner) => {
      const type = /^\.[*+]$/.test(inner) ? 'path:' : /^(\\d|\[0-9\])(\+|\{[\d,]+\})$/.test(inner) ? 'int:' : '';
      return `<${type}${name}>`;
    },
  );
  let all = [path];
  for (let groups = 0; groups < 4; groups++)
    all = all.flatMap((each) => {
      const [, before, options, isOptional, after] = /^(.*?)\(\?:([^()]*)\)(\?)?(.*)$/.exec(each) ?? [];
      return options === undefined
        ? each
        : [...options.split('|', 8), ...(isOptional ? [''] : [])].map((option) => before + option + after);
    });
  return all.map((each) =>
    each
      .replace(/^\^|\$$|\\Z$|(?<=\/)\?/g, '')
      .replace(/(\\[dws]|[([|*+?]).*/, HOLE)
      .replaceAll('\\', ''),
  );
}

/** A path under a prefix. */
export function under(prefix: string, path: string, keepsSlash = false): string {
  if (path === '') return prefix;
  const whole = `${prefix}/${path}`.replace(/\/+/g, '/');
  return keepsSlash || path !== '/' ? whole : whole.replace(/(?<=.)\/$/, '');
}

/** The path of a file that a router takes for a route: `(shop)/items/[id]` is `/items/{id}`. */
export function pathOfFolders(folders: string): string {
  const parts = folders.split('/').filter((part) => !/^(\(.*\)|@.*|)$/.test(part));
  return `/${parts.join('/')}`
    .replace(/\[\[?\.\.\.(\w*)(?:=\w+)?\]\]?/g, (_, name) => `{${name || 'rest'}...}`)
    .replace(/\[\[(\w+)(?:=\w+)?\]\]/g, '{$1?}')
    .replace(/\[([\w-]+)(?:=\w+)?\]/g, (_, name) => `{${name.replaceAll('-', '_')}}`);
}

/** What a request's address says of its path. */
export interface Address {
  parts: string[];
  /** Whether something unknown stands before it, which may be a host or a longer prefix. */
  hasUnknownBase: boolean;
  endsInSlash: boolean;
}

const OWN_HOST =
  /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w-]+|.*\.(local|localhost|test|internal)|example\.com)?(:.*)?$/;

/** Nothing for an address on someone else's host, or that is no HTTP address. */
export function addressOf(written: string): Address | undefined {
  const whole = written
    .replaceAll(OPEN_HOLE, HOLE)
    .replace(PARAMETER, HOLE)
    .replace(/[?#].*/s, '');
  const [, scheme, host, rest = whole] = /^(?:([a-z]+|\u{e000}+):)?\/\/([^/]*)(.*)$/su.exec(whole) ?? [];
  if (/^(data|blob|file|mailto):/.test(whole) || /^(ftp|s3|postgres|redis)/.test(scheme ?? '')) return undefined;
  const isForeign = host !== undefined && !OWN_HOST.test(host.replace(HOLES, ''));
  if (isForeign) return undefined;
  const path = rest.replace(/(?<=\/):\w+/g, HOLE).replace(HOLES, HOLE);
  const hasUnknownBase = path.startsWith(HOLE) || (host?.endsWith(HOLE) === true && rest === '');
  const known = path.startsWith(HOLE) && path.length > 1 ? path.slice(1) : hasUnknownBase ? HOLE : path;
  return { parts: partsOf(known), hasUnknownBase, endsInSlash: known.endsWith('/') };
}

export function partsOf(path: string): string[] {
  return path.split('/').filter((part) => part !== '' && part !== '.');
}

/** How one part of a route's path fits, from the loosest to the closest. */
export const FIT = { rest: '0', parameter: '1', mixed: '2', spelled: '3', end: '4' };

/** If a route's path surely fits that of a request, a mark of `FIT` for each part. The closer fit sorts later. */
export function closeness(route: readonly string[], parts: readonly string[]): string | undefined {
  let marks = '';
  for (const [at, own] of route.entries()) {
    if (own.endsWith('...}')) return parts[at]?.startsWith(HOLE) ? undefined : marks + FIT.rest;
    // What is glued to the end is a query as a rule.
    const part = at === parts.length - 1 ? parts[at]?.replace(/(?<=.)\u{e000}$/u, '') : parts[at];
    if (part === undefined && own.endsWith('?}')) continue;
    if (part === undefined || !(own === part || (own.includes('{') && patternOf(own).test(part)))) return undefined;
    if (own === NUMBER && !/^[\d\u{e000}]+$/u.test(part)) return undefined;
    const isAny = own === NUMBER ? part.includes(HOLE) : own.replace(PARAMETER, '') === '';
    marks += own === part ? FIT.spelled : isAny ? FIT.parameter : FIT.mixed;
  }
  return parts.length <= route.length ? marks + FIT.end : undefined;
}

/** The parts of a route's path, in which a parameter that was written to take only digits is marked. */
export function routeParts(written: string): string[] {
  const names = [...written.matchAll(NUMERIC)].map(([, ...groups]) => `{${groups.find(Boolean)}}`);
  return partsOf(canonical(written)).map((part) => (names.includes(part) ? NUMBER : part));
}

export function closestOf(fits: readonly { marks: string }[]): string {
  return (
    fits
      .map(({ marks }) => marks)
      .sort()
      .at(-1) ?? ''
  );
}

/** Whether they could be the same path, for some values of what is unknown in either. */
export function mayFit(route: readonly string[], parts: readonly string[]): boolean {
  const isWide = (part = ''): boolean => part.endsWith(HOLE) || part.endsWith('...}') || part.includes(UNKNOWN_PART);
  // For each length of the route's start, whether the parts so far can match it.
  let matched = [true, ...route.map(() => false)];
  for (const part of parts) {
    const next = [false];
    const pattern = part.includes(HOLE) ? patternOf(part) : undefined;
    for (const [at, own] of route.entries()) {
      const isSame = own === part || own.includes('{') || own.includes(UNKNOWN_PART) || pattern?.test(own) === true;
      next.push(
        ((matched[at] as boolean) && isSame) ||
          (isWide(part) && (next[at] as boolean)) ||
          (isWide(own) && (matched[at + 1] as boolean)),
      );
    }
    matched = next;
  }
  const mayEndEarly = /(\.\.\.|\?)\}$/.test(route.at(-1) ?? '') && route.length > 1;
  return matched.at(-1) === true || (mayEndEarly && matched.at(-2) === true);
}

/** Whether one ends with the other, as when a proxy or an unknown base adds a prefix. They must spell a part alike. */
export function sharesEnd(route: readonly string[], parts: readonly string[]): boolean {
  const own = route.slice(route.findLastIndex((part) => part.includes(UNKNOWN_PART)) + 1);
  const length = Math.min(own.length, parts.length);
  return length > 0 && closeness(own.slice(-length), parts.slice(-length))?.startsWith(FIT.spelled) === true;
}

const patterns = new Map<string, RegExp>();

function patternOf(part: string): RegExp {
  const known = patterns.get(part);
  if (known) return known;
  if (patterns.size > 10_000) patterns.clear();
  const pieces = part.split(/\{[^{}]*\}|\u{e000}/u).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  // More than a few would make a match slow, and no real part of a path has more.
  const pattern = new RegExp(`^${pieces.slice(0, 4).join('.*')}${pieces.length > 4 ? '' : '$'}`);
  patterns.set(part, pattern);
  return pattern;
}
