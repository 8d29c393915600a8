import { byPosition } from '../collections.js';
import { Declared } from './declared.js';
import { descriptorOf, scopeOf } from './keys.js';
import { Recorded } from './recorded.js';

/** What the rules look a difference up in: the raw index, and the two graphs as facts. */
export class Evidence {
  #constructions = new Map();

  constructor(index, theirs, ours) {
    this.theirs = theirs;
    this.ours = ours;
    const edgesOf = ({ edges }) => [...edges.values()].flat();
    this.ourTargets = new Set(edgesOf(ours).map(({ target }) => target));
    this.theirChildren = new Set(edgesOf(theirs).flatMap(({ type, target }) => (type === 'contains' ? target : [])));
    this.declared = new Declared(index.scip);
    this.recorded = new Recorded(index);
    // Records come innermost first, so each takes its name before the calls around it look for theirs.
    const taken = new Set();
    for (const link of new Set(this.recorded.links.values())) {
      link.named = this.#namesFor(link).find(({ file, range }) => !taken.has(`${file}:${range}`));
      if (!link.named) continue;
      taken.add(`${link.named.file}:${link.named.range}`);
      if (link.record.kind === 'constructor') this.#constructions.set(link.named, this.calleeOf(link));
    }
  }

  /** What a call runs. `new` of a class with no constructor in the project calls the class. */
  calleeOf({ record: { callee, kind } }) {
    if (!callee || callee.startsWith('scip-php operator ')) return undefined;
    const { declared } = this;
    const key = declared.inherited(callee) ?? declared.keyOf(callee);
    const owner = scopeOf(descriptorOf(callee));
    return kind === 'constructor' && key.startsWith('external ') && declared.definitions.has(owner) ? owner : key;
  }

  /** The references that could name a link's callee: those of its owner from its start on. */
  #namesFor({ record: { callee, kind, location } }) {
    if (!callee) return [];
    const { declared } = this;
    const symbol = kind === 'constructor' ? callee.slice(0, callee.lastIndexOf('#') + 1) : callee;
    const start = [location.line - 1, location.col];
    const owner = declared.ownerAt(location.file, start);
    return (declared.references.get(declared.keyOf(symbol)) ?? [])
      .filter(({ file, range }) => file === location.file && byPosition(range, start) >= 0)
      .filter(({ file, range }) => declared.ownerAt(file, range) === owner)
      .sort((a, b) => byPosition(a.range, b.range));
  }

  /** The references by which `source` uses `target`. `new` uses the constructor that runs, too. */
  referencesBetween(source, target) {
    const { declared } = this;
    const file = declared.definitions.get(source)?.file ?? source.replace(/^file /, '');
    return declared
      .referencesIn(file)
      .filter(
        (reference) =>
          reference.key === target ||
          this.#constructions.get(reference) === target ||
          declared.inherited(reference.symbol) === target,
      )
      .filter(({ range }) => declared.ownerAt(file, range) === source)
      .sort((a, b) => byPosition(a.range, b.range));
  }

  /** The record behind a Call or Value. */
  recordOf(key) {
    return this.recorded.links.get(key)?.record ?? this.recorded.values.get(key);
  }

  /** The declaration around a Call or Value. */
  ownerOf(key) {
    const location = this.recordOf(key)?.location;
    return location && this.declared.ownerAt(location.file, [location.line - 1, location.col]);
  }

  /** The definition of the property that a constructor's parameter declares. */
  promotedBy(key) {
    const [, owner, name] = /^(.*#)__construct\(\)\.\((\$.*)\)$/.exec(key) ?? [];
    const property = this.declared.definitions.get(`${owner}${name}.`);
    return property && this.declared.ownerAt(property.file, property.range) === scopeOf(key) ? property : undefined;
  }
}
