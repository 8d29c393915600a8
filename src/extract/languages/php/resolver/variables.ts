import { remembered } from '../../../../core/collections.ts';
import type { Node } from '../../tree.ts';
import { contentOf, slotsOf, withoutParentheses, withoutReference } from '../nodes.ts';
import type { Body } from './body.ts';
import { rootOf } from './references.ts';
import { allOf, arrayOf, isPartlyUnknown, NEVER, SCALAR, type Type, UNKNOWN, union } from './types.ts';

const MAX_STEPS = 4;

/** The variables of one body: their symbols, and what is given to them and to other places. */
export class Variables {
  /** The types that `@var` gives for the assignments of the statement at hand. Without a name, it is for the first. */
  hints = new Map<string, Type>();
  /** Each gets the type of all that is assigned from now on. */
  readonly watchers: Map<string, Type>[] = [new Map()];
  /** The variables that were read where nothing had set them, which a loop's next turn may have. */
  readonly missed = new Set<string>();
  private readonly symbols = new Map<string, string>();
  /** What each variable that is a reference may be given under another name, at any time. */
  private readonly references = new Map<string, Type>();
  private own?: ReadonlySet<string>;

  constructor(private readonly body: Body) {}

  /** Gives a parameter a symbol that other files can have too. */
  define(variable: Node, symbol: string, types: readonly string[]): void {
    this.symbols.set(variable.text, symbol);
    this.body.file.occurrences.define(variable, symbol, [], types);
  }

  /** Takes a variable from the body around a closure. */
  share(variable: Node, isReference: boolean): void {
    if (isReference) this.references.set(variable.text, UNKNOWN);
    this.symbols.set(variable.text, this.body.outer?.variables.symbolOf(variable) as string);
  }

  /** The same for all but an arrow function's parameters. */
  shareAllBut(own: readonly string[]): void {
    this.own = new Set(own);
  }

  read(variable: Node): Type {
    this.refer(variable);
    const type = this.body.flow.get(variable.text);
    for (let body: Body | undefined = this.body; body && !type; body = body.outer)
      body.variables.missed.add(variable.text);
    return type ? union([type, this.givenElsewhere(variable.text) ?? type]) : UNKNOWN;
  }

  /** From here on, a place can be given something under another name. */
  alias(place: Node, type: Type = UNKNOWN): void {
    const root = rootOf(place);
    this.doubt(root, type);
    if (root.type !== 'variable_name' || root.text === '$this') return;
    this.references.set(root.text, union([this.references.get(root.text) ?? NEVER, type]));
    this.missed.add(root.text);
  }

  /** A place may just have been given something under another name. */
  doubt(place: Node, type: Type = UNKNOWN): void {
    const { body } = this;
    const root = rootOf(place);
    const name = placeOf(root);
    if (root.type === 'dynamic_variable_name') this.doubtAll();
    else if (name && root.type !== 'variable_name') body.flow = body.flow.forgetting(name);
    else if (name && name !== '$this')
      this.set(name, union([body.flow.get(name) ?? (body.flow.isOpen ? UNKNOWN : NEVER), type]));
  }

  /** After code that can set any variable. */
  doubtAll(): void {
    const { flow } = this.body;
    this.body.flow = flow.doubting();
    for (const name of this.body.flow.changesFrom(flow).names) this.watch(name, UNKNOWN);
  }

  assignedTo(name: string): Type {
    return this.watchers[0]?.get(name) ?? NEVER;
  }

  /** Gives a value to a variable, a property, an item, or the places of a list. */
  assign(written: Node, given: Type): void {
    const { body } = this;
    const target = withoutReference(written);
    if (target.type === 'list_literal') {
      for (const { target: inner, key, position } of slotsOf(target)) {
        if (key) body.expressions.of(key);
        this.assign(inner, body.tools.relations.itemOf(given, key ? keyIn(key) : `${position}`));
      }
      return;
    }
    const place = placeOf(target);
    const type = this.hints.get(place ?? '') ?? this.hints.get('') ?? given;
    this.hints.delete('');
    if (target.type === 'variable_name') {
      this.refer(target);
      this.set(target.text, type);
    } else if (target.type === 'subscript_expression') this.assignItem(target, type);
    else {
      if (place) body.flow = body.flow.forgetting(place);
      const declared = body.expressions.of(target);
      // Any call may change a property again, so its declared class has the first word.
      const objects = declared.filter(({ is }) => is !== 'null' && is !== 'unknown');
      const isObject = objects.length === 0 || objects.some(({ is }) => is === 'object');
      const known = objects.length > 0 ? allOf([objects, type]) : type;
      if (place && isObject && !isPartlyUnknown(type))
        body.flow = body.flow.with(place, isPartlyUnknown(declared) ? union([objects, type, UNKNOWN]) : known);
    }
  }

  set(name: string, type: Type): void {
    this.body.flow = this.body.flow.forgetting(name).with(name, type);
    this.watch(name, type);
  }

  /** Adds to what an array in a variable may hold. */
  addItem(holder: Node, item: Type, key?: Node): void {
    const { body } = this;
    const name = keyIn(key);
    const widened = (type: Type): Type =>
      union(
        (type.length > 0 ? type : arrayOf(NEVER)).map((atom) => {
          if (atom.is !== 'array' && atom.is !== 'null') return [atom];
          const { value = NEVER, fields = value.length > 0 ? undefined : new Map() } = atom.is === 'array' ? atom : {};
          return arrayOf(
            union([value, item]),
            SCALAR,
            name !== undefined && fields ? new Map(fields).set(name, item) : undefined,
          );
        }),
      );
    const [outer, index] = holder.children;
    if (holder.type === 'variable_name')
      this.set(holder.text, widened(body.flow.get(holder.text) ?? (body.flow.isOpen ? UNKNOWN : NEVER)));
    else if (holder.type === 'subscript_expression' && outer)
      this.addItem(outer, this.withItem(outer, index, widened), index);
  }

  /** What an array's item becomes. Only a variable's own items are known well enough to build on. */
  private withItem(holder: Node, key: Node | undefined, change: (type: Type) => Type): Type {
    const known = holder.type === 'variable_name' ? (this.body.flow.get(holder.text) ?? NEVER) : NEVER;
    const name = keyIn(key);
    return change(
      union(
        known.map((atom) =>
          atom.is === 'array' && name !== undefined ? (atom.fields?.get(name) ?? atom.value) : NEVER,
        ),
      ),
    );
  }

  private assignItem(target: Node, type: Type): void {
    const { body } = this;
    const [holder, key] = target.children;
    body.expressions.all(target.children);
    const place = holder && placeOf(holder);
    if (place) body.flow = body.flow.forgetting(`${place}[`);
    if (holder) this.addItem(holder, type, key);
  }

  private watch(name: string, type: Type): void {
    for (const watcher of this.watchers) watcher.set(name, union([watcher.get(name) ?? NEVER, type]));
  }

  private givenElsewhere(name: string): Type | undefined {
    const { isScript, tools } = this.body;
    return isScript && tools.codebase.named('const', [name]) ? UNKNOWN : this.references.get(name);
  }

  private refer(variable: Node): void {
    if (variable.text !== '$this') this.body.file.occurrences.refer(variable, [this.symbolOf(variable)]);
  }

  private symbolOf(variable: Node): string {
    const { own, body } = this;
    if (own && !own.has(variable.text) && body.outer) return body.outer.variables.symbolOf(variable);
    return remembered(this.symbols, variable.text, () => {
      const symbol = `local ${variable.start}`;
      // The name of a promoted parameter defines its property.
      if (!variable.within('property_promotion_parameter')) body.file.occurrences.define(variable, symbol);
      return symbol;
    });
  }
}

/** The same text for each spelling of a place that a test or an assignment can tell about. */
export function placeOf(written: Node | undefined, steps = MAX_STEPS): string | undefined {
  if (!written || steps === 0) return undefined;
  const node = withoutParentheses(written);
  const [first, second] = node.children;
  const within = (rest: string | undefined): string | undefined => {
    const holder = rest === undefined ? undefined : placeOf(first, steps - 1);
    return holder && holder + rest;
  };
  switch (node.type) {
    case 'variable_name':
      return node.text;
    case 'assignment_expression':
      return placeOf(first, steps);
    case 'member_access_expression':
    case 'nullsafe_member_access_expression':
      return within(second?.type === 'name' ? `->${second.text}` : undefined);
    case 'member_call_expression':
    case 'nullsafe_member_call_expression':
      return within(
        second?.type === 'name' && node.get('arguments')?.children.length === 0 ? `->${second.text}()` : undefined,
      );
    case 'scoped_property_access_expression':
      return first?.type === 'relative_scope' ? `self::${second?.text}` : undefined;
    case 'subscript_expression': {
      const key = second?.type === 'variable_name' ? second.text : keyIn(second);
      return within(key === undefined ? undefined : `[${key}]`);
    }
    default:
      return undefined;
  }
}

/** The key that a literal is. */
export function keyIn(node: Node | undefined): string | undefined {
  return node?.type === 'integer' ? node.text : contentOf(node)?.text;
}
