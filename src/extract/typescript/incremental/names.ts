/*
 * What one file can learn from another, it learns through a name at the top of that file. A `Name` is such a name, and
 * any members of it that lead through module objects: `a`, `ns.a`. Two more roots stand for the file's own exports and
 * for the exports of a module that it loads. A name covers all those that start with it.
 */
export type Name = string;

const DOT = '\0';
/** Modules can export each other's objects in a circle. A shorter name only covers more. */
const MAX_PARTS = 5;

export const EXPORTS: Name = '(exports)';

export function moduleName(specifier: string): Name {
  return `"${specifier.replaceAll(DOT, '')}"`;
}

export function member(owner: Name, name: string): Name {
  return cut(`${owner}${DOT}${name}`);
}

export function rootOf(name: Name): Name {
  const end = name.indexOf(DOT);
  return end < 0 ? name : name.slice(0, end);
}

export function covers(whole: Name, part: Name): boolean {
  return part.startsWith(whole) && (part.length === whole.length || part[whole.length] === DOT);
}

export function overlaps(a: Name, b: Name): boolean {
  return covers(a, b) || covers(b, a);
}

/** What `name` is called where `from` goes by `to`, if it has to do with `from` at all. */
export function renamed(name: Name, from: Name, to: Name): Name | undefined {
  return covers(from, name) ? cut(to + name.slice(from.length)) : covers(name, from) ? to : undefined;
}

function cut(name: Name): Name {
  return name.split(DOT, MAX_PARTS).join(DOT);
}
