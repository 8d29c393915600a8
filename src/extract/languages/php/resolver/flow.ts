import { keyOf, NEVER, type Type, UNKNOWN, union } from './types.ts';

/** Each branch copies what it changes, so past these the rest is unknown. */
const MAX_VARIABLES = 200;
const MAX_FACTS = 30;

/** What is known at one point of a function. It never changes, so a branch can keep one. */
export class Flow {
  constructor(
    private readonly variables: ReadonlyMap<string, Type> = new Map(),
    /** What tests and assignments have shown of places such as `$this->node` and `$row['id']`. */
    private readonly facts: ReadonlyMap<string, Type> = new Map(),
    /** Whether a variable that it lacks may be set all the same. */
    readonly isOpen = false,
    /** Whether no run gets here. The code is resolved anyway. */
    readonly isDead = false,
  ) {}

  /** Where several branches meet. */
  static join(all: readonly Flow[]): Flow {
    const live = [...new Set(all.filter(({ isDead }) => !isDead))];
    const [first = (all[0] ?? new Flow()).ended()] = live;
    if (live.length < 2) return first;
    const isOpen = live.some((each) => each.isOpen);
    const variables = new Map<string, Type>();
    if (live.some((each) => each.variables !== first.variables))
      for (const flow of live)
        for (const name of flow.variables.keys())
          if (!variables.has(name))
            variables.set(name, union(live.map((each) => each.variables.get(name) ?? (each.isOpen ? UNKNOWN : NEVER))));
    const shared = [...first.facts.keys()].filter((place) => live.every(({ facts }) => facts.has(place)));
    const facts = new Map(shared.map((place) => [place, union(live.map(({ facts }) => facts.get(place) as Type))]));
    if (variables.size <= MAX_VARIABLES)
      return new Flow(variables.size > 0 ? variables : first.variables, facts, isOpen);
    return new Flow(new Map([...variables].slice(0, MAX_VARIABLES)), facts, true);
  }

  get hasFacts(): boolean {
    return this.facts.size > 0;
  }

  get(place: string): Type | undefined {
    return this.variables.get(place) ?? this.facts.get(place);
  }

  /** After a test. */
  with(place: string, type: Type): Flow {
    const { variables, facts, isOpen, isDead } = this;
    if (!/^\$[^-[:]+$/.test(place))
      return facts.size < MAX_FACTS || facts.has(place)
        ? new Flow(variables, new Map(facts).set(place, type), isOpen, isDead)
        : this;
    return variables.size < MAX_VARIABLES || variables.has(place)
      ? new Flow(new Map(variables).set(place, type), facts, isOpen, isDead)
      : new Flow(variables, facts, true, isDead);
  }

  /** Without what was known of the places that a changed one is part of. */
  forgetting(place: string): Flow {
    const isReached = (other: string): boolean => {
      const at = other.indexOf(place);
      return at >= 0 && (!/\w/.test(other[at + place.length] ?? '') || other.includes(place, at + 1));
    };
    return [...this.facts.keys()].some(isReached)
      ? new Flow(
          this.variables,
          new Map([...this.facts].filter(([other]) => !isReached(other))),
          this.isOpen,
          this.isDead,
        )
      : this;
  }

  /** Where some variables, or without a list all, may have been given anything. */
  doubting(names?: Iterable<string>): Flow {
    const variables = new Map(this.variables);
    for (const name of names ?? this.variables.keys())
      if (name !== '$this' && variables.has(name)) variables.set(name, union([variables.get(name) as Type, UNKNOWN]));
    return new Flow(variables, new Map(), true, this.isDead);
  }

  ended(isDead = true): Flow {
    return new Flow(this.variables, this.facts, this.isOpen, isDead);
  }

  /** The variables that it has another type for than an earlier one, and whether it has lost a fact of that. */
  changesFrom(earlier: Flow): { names: string[]; hasLostFacts: boolean } {
    const differs = (type: Type | undefined, other: Type | undefined): boolean =>
      type !== other && (!type || !other || keyOf(type) !== keyOf(other));
    return {
      names: [...this.variables].flatMap(([name, type]) => (differs(type, earlier.variables.get(name)) ? name : [])),
      hasLostFacts: [...earlier.facts].some(([place, type]) => differs(type, this.facts.get(place))),
    };
  }
}
