import { append, byPosition } from '../collections.js';
import { descriptorOf, scopeOf, spelled } from './keys.js';

const PARENTS = ['uses_trait', 'extends', 'implements'];

/** What the SCIP part of a raw index.json says. It shares no code with the mapper, so that it can judge it. */
export class Declared {
  /** By key: `{ file, range, enclosing }`. */
  definitions = new Map();
  /** By key: every `{ key, file, range }` that refers to it. */
  references = new Map();
  #information = new Map();
  #extents = new Map();
  #inFile = new Map();

  constructor({ documents }) {
    for (const { relative_path: file, occurrences = [], symbols = [] } of documents) {
      for (const information of symbols) this.#information.set(descriptorOf(information.symbol), information);
      for (const { symbol, symbol_roles = 0, range, enclosing_range } of occurrences) {
        if (!(symbol_roles & 1) || symbol.startsWith('local ')) continue;
        const definition = { key: descriptorOf(symbol), file, range: full(range), enclosing: full(enclosing_range) };
        this.definitions.set(definition.key, definition);
        if (definition.enclosing) append(this.#extents, file, definition);
      }
    }
    for (const { relative_path: file, occurrences = [] } of documents) {
      for (const { symbol, symbol_roles = 0, range } of occurrences) {
        if (symbol_roles & 1 || !symbol || symbol.startsWith('local ')) continue;
        const reference = { key: this.keyOf(symbol), symbol, file, range: full(range) };
        append(this.references, reference.key, reference);
        append(this.#inFile, file, reference);
      }
    }
  }

  keyOf(symbol) {
    const descriptor = descriptorOf(symbol);
    return [descriptor, `${descriptor}.`].find((key) => this.definitions.has(key)) ?? `external ${spelled(descriptor)}`;
  }

  referencesIn(file) {
    return this.#inFile.get(file) ?? [];
  }

  /** The innermost declaration around a position, by line and column. */
  ownerAt(file, position, except) {
    const around = (this.#extents.get(file) ?? []).filter(
      ({ key, enclosing }) =>
        !(except && key.startsWith(except)) &&
        byPosition(enclosing, position) <= 0 &&
        byPosition(position, enclosing.slice(2)) < 0,
    );
    return around.sort((a, b) => byPosition(b.enclosing, a.enclosing))[0]?.key ?? `file ${file}`;
  }

  /** The members of a class, in source order. */
  membersOf(key) {
    const members = [...this.definitions.values()].filter((each) => scopeOf(each.key) === key);
    return members.sort((a, b) => byPosition(a.range, b.range));
  }

  /** The declaration in which an anonymous class is written. */
  holderOf(key) {
    const [first] = this.membersOf(key);
    return first && this.ownerAt(first.file, first.range, key);
  }

  fqnOf(key) {
    if (/^(file|external) /.test(key)) return key.slice(key.indexOf(' ') + 1);
    const [, anonymous, rest] = /^(.*anon-class-\d+#)(.*)$/.exec(key) ?? [];
    if (!anonymous) return spelled(key);
    const holder = this.holderOf(anonymous);
    return `${this.fqnOf(holder)}${holder.startsWith('file ') ? ':' : '.'}(anonymous)${spelled(`#${rest}`)}`;
  }

  signatureOf(key) {
    return /^```php\n(.*)\n```$/s.exec(this.#information.get(key)?.documentation?.[0] ?? '')?.[1] ?? '';
  }

  /** The keys that a symbol's relationships name, by the edge that each stands for. */
  related(key, type) {
    const typeOf = ({ is_type_definition, is_reference, is_implementation }) => {
      if (is_type_definition) return 'type_hint';
      if (!key.endsWith('#')) return 'overrides';
      return is_implementation ? (is_reference ? 'uses_trait' : 'implements') : 'extends';
    };
    const relationships = this.#information.get(key)?.relationships ?? [];
    return relationships.filter((each) => typeOf(each) === type).map(({ symbol }) => this.keyOf(symbol));
  }

  /** The direct parents of a type. The index relates none to an enum or an anonymous class, so their headers are read. */
  parentsOf(key, types = PARENTS) {
    const isEnum = this.signatureOf(key).startsWith('enum ');
    if (!isEnum && !/anon-class-\d+#$/.test(key)) return types.flatMap((type) => this.related(key, type));
    const [first] = this.membersOf(key);
    const { file, range } = this.definitions.get(key) ?? first;
    const named = this.referencesIn(file).filter(({ symbol }) => symbol.endsWith('#'));
    // A property has no enclosing range, and its type is written before its name.
    const before = named.filter((each) => byPosition(each.range, first?.enclosing ?? [range[0], 0]) < 0);
    const line = isEnum ? range[0] : Math.max(...before.map((each) => each.range[0]));
    const typeOf = (parent) => {
      const signature = this.signatureOf(parent);
      if (signature.startsWith('trait ')) return 'uses_trait';
      return isEnum || signature.startsWith('interface ') ? 'implements' : 'extends';
    };
    const header = (isEnum ? named : before).filter((each) => each.range[0] === line).map((each) => each.key);
    return types.flatMap((type) => header.filter((parent) => typeOf(parent) === type));
  }

  /** On each line of parents, the nearest declaration of a member that `fits`. */
  nearest(owner, member, fits = () => true, seen = new Set()) {
    return this.parentsOf(owner).flatMap((parent) => {
      if (seen.has(parent)) return [];
      seen.add(parent);
      const key = parent + member;
      return this.definitions.has(key) && fits(key) ? [key] : this.nearest(parent, member, fits, seen);
    });
  }

  /** The member that a symbol means when its own class only inherits it. */
  inherited(symbol) {
    const descriptor = descriptorOf(symbol);
    const owner = scopeOf(descriptor);
    if (!owner?.endsWith('#') || this.definitions.has(descriptor) || !this.definitions.has(owner)) return undefined;
    return this.nearest(owner, descriptor.slice(owner.length))[0];
  }
}

function full(range) {
  return range?.length === 3 ? [range[0], range[1], range[0], range[2]] : range;
}
