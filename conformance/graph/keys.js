/*
 * The two graphs hash their ids differently, so a node is known here by what the index calls it:
 * `file src/a.php`, `App/User#save().`, `external Psr\Log`, `value <id>`, `call <id>` and `result <id>`.
 */

/** A symbol without its package and version. */
export function descriptorOf(symbol) {
  return symbol.slice(symbol.lastIndexOf(' ') + 1);
}

/** The version is a commit's hash, which we write as a dot. */
export function withoutVersion(symbol) {
  return symbol.replace(/^(\S+ \S+ \S+) \S+ /, '$1 . ');
}

/** The records of a chain share an id. The last has the plain key, as it is the one that upstream keeps. */
export function linkId(id, at, count) {
  return at === count - 1 ? id : `${id}#${at}`;
}

/** The key that upstream gives to any link of a chain. */
export function collapsed(key) {
  return key.replace(/#\d+$/, '');
}

/** `App/User#save().($x)` becomes `App\User::save().$x`. */
export function spelled(descriptor) {
  return descriptor
    .replace(/\((\$[^()]*)\)$/, '$1')
    .replace(/[#.]$/, '')
    .replaceAll('#', '::')
    .replaceAll('/', '\\');
}

/** A type of the calls data as text. An anonymous class has none. */
export function typeName(symbol) {
  return symbol && !/anon-class-\d/.test(symbol) ? spelled(descriptorOf(symbol)) : undefined;
}

/** The callable in the symbol of a parameter or local, else the class in that of a member. */
export function scopeOf(descriptor) {
  return /^(.*\(\)\.)(\(|local)\$/.exec(descriptor)?.[1] ?? /^(.*#)./.exec(descriptor)?.[1];
}

/** The name in the symbol of a parameter or local. */
export function variableIn(symbol) {
  return /(\$[^$()@]*)(\)|@\d+)$/.exec(symbol ?? '')?.[1];
}
