import type { Identity, NodeId } from '../../core/graph/model.ts';
import type { CallForm, MemberForm, Operand } from '../languages/syntax.ts';
import type { Node } from '../languages/tree.ts';
import { isCallable, isClassLike } from '../scip/kinds.ts';
import { excerpt, MAX_EXPRESSION } from '../text.ts';
import { type Callee, Callees, type Holder } from './callees.ts';
import type { Meaning } from './names.ts';
import type { Declaration } from './outline.ts';
import type { Source } from './source.ts';
import { SELF } from './values.ts';
import type { FileWalk, Sink } from './walk.ts';

interface Passed {
  position: number;
  value?: NodeId;
  node?: Node;
}

interface CallParts {
  detail: string;
  /** Where the call is said to be. */
  at: Node;
  name?: string;
  callees?: readonly Identity[];
  receiver?: NodeId;
  passed?: readonly Passed[];
  type?: readonly Identity[];
}

/** Records calls and accesses to members: what they use, and the Calls and Values that they make. */
export class Calls {
  private readonly callees: Callees;

  constructor(private readonly walk: FileWalk) {
    this.callees = new Callees(walk);
  }

  access(node: Node, { holder, name, isPath }: MemberForm, sink: Sink, write?: { value: NodeId | undefined }): void {
    const { walk } = this;
    const { receiver, style, isForeign } = this.callees.holderOf(holder, isPath);
    const meaning = walk.meaningOf(name, isForeign);
    const isPlain =
      (isPath === true && meaning.targets.some(({ kind }) => kind === 'Const') && walk.source.syntax.isResolvedFully) ||
      style === 'namespace' ||
      meaning.isNamespace ||
      meaning.targets.some(({ kind }) => kind === 'EnumCase' || isClassLike(kind));
    if (isPlain || (style === '_static' && meaning.targets.some(({ kind }) => isCallable(kind))))
      walk.refer(meaning, name, write ? 'write' : 'read', sink, write?.value);
    else this.field(node, name, meaning, { receiver, style }, sink, write);
  }

  /** Reads or writes a member, whose holder has been visited. */
  field(
    node: Node,
    name: Node,
    meaning: Callee['meaning'],
    { receiver, style }: Holder,
    sink: Sink,
    write?: { value: NodeId | undefined },
  ): void {
    const { walk } = this;
    // An assignment that declares a property writes it too.
    const declared = write && walk.outline.byName.get(name.start)?.node;
    const { targets, isUnknown } = declared
      ? { targets: [declared], isUnknown: false }
      : this.membersMeant(name, meaning, receiver);
    walk.names.use(walk.owner, { targets, isUnknown }, name, write ? 'write' : 'read');
    const passed = write ? [{ position: 0, value: write.value }] : [];
    this.call(
      node,
      {
        detail: `access${style ?? this.styleOf(targets[0], receiver)}`,
        at: name,
        callees: targets,
        receiver,
        passed,
        type: this.typesOf(targets),
      },
      sink,
    );
  }

  item(node: Node, holder: Node, sink: Sink, write?: { value: NodeId | undefined }): void {
    const passed = write ? [{ position: 0, value: write.value }] : [];
    this.call(
      node,
      { detail: 'access_array', name: '[]', at: node, receiver: this.walk.valueOf(holder), passed },
      sink,
    );
  }

  choice(node: Node, detail: string, operands: readonly Node[], sink: Sink): void {
    const passed = operands.map((operand, position) => ({
      position,
      value: this.walk.valueOf(operand),
      node: operand,
    }));
    this.call(node, { detail, name: detail === 'or' ? 'or' : '?:', at: node, passed }, sink);
  }

  invoke(node: Node, form: CallForm, sink: Sink): void {
    const { walk } = this;
    const { project, constructions } = walk;
    const operands = [...form.operands];
    if (form.callee === node) {
      const receiver = walk.values.literal(walk.owner, node, '(literal)', []);
      for (const operand of operands) this.setField(operand, { receiver, value: walk.valueOf(operand.value) }, sink);
      return;
    }
    const { name, holder, hasHolder, meaning: indexed, isOwn } = this.callees.calleeOf(form);
    const meaning = name && hasHolder ? this.membersMeant(name, indexed, holder.receiver) : indexed;
    const named = meaning.targets;
    const made = named.flatMap((target) => constructions.madeBy(target) ?? []);
    if (name && project.declarationOf(named[0])?.hasAccessor) {
      this.field(node, name, meaning, holder, sink);
      return;
    }
    const isNew = form.style === 'constructor' || (form.style === undefined && made.length > 0);
    if (name && isNew && !form.style && walk.source.syntax.callsConvert) {
      walk.names.use(walk.owner, meaning, name, 'type');
      for (const value of operands.flatMap((operand) => walk.valueOf(operand.value) ?? [])) sink?.push(value);
      return;
    }

    const type = project.declarationOf(made[0]);
    const isImplied = isNew && type && named.every(({ kind }) => !isCallable(kind));
    const implied = isImplied ? constructions.constructorsOf(type, operands.length) : [];
    const callees = implied.length > 0 ? implied : named;
    if (name) {
      const types = isOwn || holder.style === '_static' || holder.style === '_super' ? [] : made;
      const targets = [...(isOwn && implied.length > 0 ? [] : named), ...implied, ...types];
      walk.names.use(
        walk.owner,
        {
          targets,
          isUnknown: !isOwn && meaning.isUnknown,
        },
        name,
        'call',
      );
    }

    const callee = project.declarationOf(callees[0]);
    if (holder.style === '_static' && callee?.takesSelf && operands[0])
      holder.receiver = walk.valueOf((operands.shift() as Operand).value);
    const values = operands.map(({ value }) => walk.valueOf(value));
    const passed = positionsOf(operands, callee, walk.source).flatMap((positions, at) =>
      positions.map((position) => ({ position, value: values[at], node: operands[at]?.value })),
    );
    const isMethod = holder.style !== 'namespace' && (hasHolder || callees[0]?.kind === 'Method');
    const isConstruction = isNew && (!holder.style?.startsWith('_') || named.every(({ kind }) => !isCallable(kind)));
    const detail = isConstruction
      ? 'constructor'
      : (form.style ?? (isMethod ? `method${holder.style ?? this.styleOf(callees[0], holder.receiver)}` : 'function'));
    const ofCase = type?.node.kind === 'EnumCase' && type.parent;
    const result = this.call(
      node,
      {
        detail,
        at: name ?? form.callee,
        name: name ? name.text : '(call)',
        callees,
        receiver: holder.receiver,
        passed,
        type: isNew ? (ofCase ? [ofCase.node] : made) : this.typesOf(callees),
      },
      sink,
    );
    const setsFields = form.setsFields ?? (isNew && !callee?.parameters.length);
    const fields = setsFields && type ? constructions.fieldsOf(type) : [];
    const { afterFields } = walk.source.syntax;
    const hook = setsFields && afterFields && made[0] && project.memberOf(made[0], afterFields);
    if (hook && name) walk.names.useImplied(walk.owner, hook.node, name);
    for (const [at, operand] of operands.entries())
      if (setsFields)
        this.setField(operand, { receiver: result, value: values[at], byPlace: fields[at], type: made[0] }, undefined);
      else if (operand.name)
        this.nameOperand(operand.name, walk.source.syntax.isResolvedFully ? callees : callees.slice(0, 1));
  }

  /** An operand that is for a field, by its name or else by its place, is written to it. */
  private setField(
    { name, value: node, isSpread }: Operand,
    {
      receiver,
      value,
      byPlace,
      type,
    }: { receiver: NodeId; value: NodeId | undefined; byPlace?: Declaration; type?: Identity },
    sink: Sink,
  ): void {
    const { walk } = this;
    if (value) sink?.push(value);
    if (!name) {
      const parts = {
        detail: 'access',
        at: node,
        name: byPlace?.node.name,
        receiver,
        passed: [{ position: 0, value }],
      };
      if (byPlace && !isSpread) this.call(node, { ...parts, callees: [byPlace.node] }, undefined);
      return;
    }
    const indexed = this.meaningOfLabel(name);
    // An indexer may not find a field that is inherited.
    const field = indexed.targets.length === 0 && type ? walk.project.memberOf(type, name.text)?.node : undefined;
    const meaning = field?.kind === 'Property' ? { ...indexed, targets: [field], isUnknown: false } : indexed;
    const whole = name === node ? name : (name.within(node.parent?.type ?? '') ?? name);
    // The key of a map is written like a field.
    const key = name === node ? undefined : walk.values.find(name, meaning.variables);
    if (meaning.isUnknown || meaning.targets.some(({ kind }) => kind === 'Property'))
      this.field(whole, name, meaning, { receiver }, undefined, { value });
    else if (key && key !== SELF) sink?.push(key);
    else walk.refer(meaning, name, 'read', sink);
  }

  /** A named operand refers to its parameter, so that renaming that shows. */
  private nameOperand(name: Node, callees: readonly Identity[]): void {
    const { walk } = this;
    const own = callees
      .flatMap((callee) => walk.project.declarationOf(callee) ?? [])
      .flatMap(({ parameters, places }) => parameters[places.get(walk.source.declaredName(name)) ?? -1]?.node ?? []);
    const targets = [...own, ...this.meaningOfLabel(name).targets];
    walk.names.use(walk.owner, { targets, isUnknown: false }, name, 'write');
  }

  /** Where no parameter has an operand's name, an indexer may give it the callee's symbol. */
  private meaningOfLabel(name: Node): Meaning {
    const meaning = this.walk.meaningOf(name);
    return { ...meaning, targets: meaning.targets.filter((target) => target.name === name.text) };
  }

  /** The index gives none of an inline type's members, and only one of a union's. */
  private membersMeant(
    name: Node,
    { targets, isUnknown }: Callee['meaning'],
    receiver: NodeId | undefined,
  ): Callee['meaning'] {
    const { project, values, owner, source } = this.walk;
    if (source.syntax.isResolvedFully) return { targets, isUnknown };
    const members = [
      ...new Set(values.typesOf(receiver).flatMap((type) => project.memberOf(type, name.text)?.node ?? [])),
    ];
    const isOneOfThem = targets.some(({ id }) => members.some((member) => member.id === id));
    if (members.length < 2) return { targets, isUnknown: targets.length === 0 };
    // A test of its class may have ruled some out by here.
    const isNarrowed = /\b(isinstance|match|instanceof)\b/.test(
      owner.span ? source.lines.slice([owner.span[0], 1, source.lines.at(name.start)[0] + 1, 1]) : '',
    );
    return isOneOfThem && !isNarrowed ? { targets: members, isUnknown: false } : { targets, isUnknown: true };
  }

  /** A member that is named alone is of `this`, unless it is static. */
  private styleOf(member: Identity | undefined, receiver: NodeId | undefined): string {
    return !receiver && this.walk.project.declarationOf(member)?.isStatic ? '_static' : '';
  }

  private typesOf(targets: readonly Identity[]): Identity[] {
    const { project } = this.walk;
    return targets.flatMap((target) => project.typesOf(project.declarationOf(target)));
  }

  private call(
    node: Node,
    { detail, at, name = at.text, callees = [], receiver, passed = [], type = [] }: CallParts,
    sink: Sink,
  ): NodeId {
    const { graph, source, owner, values, valuesAt } = this.walk;
    const texts: string[] = [];
    for (const { position, node } of passed)
      if (node)
        texts[position] = [texts[position] ?? [], excerpt(source.lines.text, node.start, node.end, MAX_EXPRESSION)]
          .flat()
          .join(', ')
          .slice(0, 4 * MAX_EXPRESSION)
          .toWellFormed();
    const description = {
      detail,
      range: source.rangeOf(at),
      span: source.rangeOf(node),
      arguments: texts.length > 0 ? Array.from(texts, (text) => text ?? '') : undefined,
    };
    const call = graph.addBodyNode(owner.id, 'Call', name, description);
    const result = graph.addResult(owner.id, call, description);
    for (const callee of callees) graph.link('calls', call, callee);
    if (receiver) graph.link('receiver', call, receiver);
    for (const { position, value } of passed) if (value) graph.link('argument', call, value, position);
    values.type(
      result,
      type.filter(({ kind }) => isClassLike(kind)),
    );
    valuesAt.set(node, result);
    sink?.push(result);
    return result;
  }
}

/** For each operand, the places of the parameters that it can fill. Those of a library's function are not known, so it keeps its own. */
function positionsOf(operands: readonly Operand[], callee: Declaration | undefined, source: Source): number[][] {
  if (!callee || callee.parameters.length === 0) return operands.map((_, at) => [at]);
  const { parameters, places, rests } = callee;
  const filled = new Set(
    operands.map(({ name, isSpread }, at) => (isSpread ? -1 : name ? places.get(source.declaredName(name)) : at)),
  );
  // Flow spreads operands over a last parameter by itself.
  const gathering = rests.positional === parameters.length - 1 ? undefined : rests.positional;
  return operands.map(({ name, isSpread }, at) => {
    if (name) return [places.get(source.declaredName(name)) ?? rests.named ?? []].flat();
    if (isSpread) return [...parameters.keys()].filter((position) => !filled.has(position));
    return [Math.min(at, gathering ?? at)];
  });
}
