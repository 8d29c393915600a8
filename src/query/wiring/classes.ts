import { remembered } from '../../core/collections.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Assignment, Body, ClassSyntax, FunctionSyntax } from '../../extract/sketch/expression.ts';
import { type Evaluator, isOfFramework } from './evaluator.ts';
import { Frame, type Spot } from './frame.ts';
import type { SourceFile } from './source-files.ts';
import { anyOf, type ClassValue, forced, later, Operands, UNKNOWN, type Value } from './values.ts';

type Instance = Value & { is: 'object' };

export const CONSTRUCTOR = /^(constructor|__init__|__construct)$/;
const MAX_BASES = 30;

/** The runs of an object's constructors, and what the last of them hands to a library's. */
interface Construction {
  frames: Map<ClassSyntax, Frame>;
  operands: Operands;
}

/** The members of the project's classes. All objects of a class share one router or emitter, but each has its own texts. */
export class Classes {
  private readonly constructions = new Map<Operands, Construction>();

  constructor(private readonly evaluator: Evaluator) {}

  /** The object that a name stands for in a method, if it is `this` or the like. */
  selfIn(frame: Frame, name: string): Value | undefined {
    const { body, outer, entry } = frame;
    if (name === 'super') {
      const self = entry?.self;
      return self?.is === 'object' ? self.base : undefined;
    }
    const isSelf = name === 'this' || (body.owner?.is === 'function' && name === body.owner.self);
    if (!isSelf) return undefined;
    if (entry?.self) return entry.self;
    const home = body.kind === 'class' ? frame : name === 'this' ? undefined : outer;
    const of =
      home?.outer && home.body.kind === 'class' && this.evaluator.of(home.body.owner as ClassSyntax, home.outer);
    return of && of.is === 'class' ? { is: 'object', of } : name === 'this' ? undefined : UNKNOWN;
  }

  /** A class and its ancestors, nearest first. `reads` has the files of those read that are not yet. */
  lineOf(start: Value, reads = true): Value[] {
    const line = [reads ? forced(start) : start];
    for (const each of line) {
      if (each.is !== 'class' || line.length > MAX_BASES) continue;
      const bases = each.syntax.bases.map((base) => this.evaluator.of(base, each.frame));
      line.push(...(reads ? bases.map(forced) : bases));
    }
    return line;
  }

  /** The methods that a class has or inherits from the project's own. */
  methodsOf(value: Value): Map<string, Value> {
    const methods = new Map<string, Value>();
    for (const each of this.lineOf(value).toReversed())
      for (const step of each.is === 'class' ? each.syntax.body.steps : [])
        if (step.is === 'function' && step.name)
          methods.set(step.name, this.evaluator.of(step, this.frameOf(each as ClassValue)));
    return methods;
  }

  member(holder: Instance | ClassValue, name: string, reads = false): Value | undefined {
    const line = this.lineOf(holder.is === 'class' ? holder : holder.of, reads);
    for (const each of line) {
      const own = each.is === 'class' && this.ownMember(holder, each, name);
      if (own) return own;
    }
    const base = holder.is === 'object' ? (holder.base ?? this.libraryBase(line)) : undefined;
    if (base) return this.evaluator.member(base, name);
    const waits = !reads && line.some((each) => each.is === 'unknown' && each.force);
    return waits ? undefined : holder.is === 'class' ? { is: 'library', path: `(class).${name}`, holder } : undefined;
  }

  objectOf(of: ClassValue, operands: Operands, spot: Spot): Value {
    const object: Instance = { is: 'object', of, operands };
    const line = this.lineOf(of, false);
    const shared = this.libraryBase(line);
    if (shared?.is !== 'library' || !(shared.state?.router ?? shared.state?.base)) return object;
    const type = line.find((each) => each.is === 'library' && this.evaluator.knowledge.rules.knows(each.path)) as Value;
    return { ...object, base: this.evaluator.calls.invoke(type, this.construction(object).operands, spot) };
  }

  /** The object that a class inherits from a library, if a framework knows it. */
  libraryBase(line: readonly Value[]): Value | undefined {
    const { evaluator } = this;
    for (const each of line)
      for (const syntax of each.is === 'class' ? each.syntax.bases : []) {
        const { frame, syntax: heir } = each as ClassValue;
        const base = evaluator.of(syntax, frame);
        if (base.is !== 'library' || !evaluator.knowledge.rules.knows(base.path)) continue;
        return evaluator.once(frame, `base ${heir.at}`, () =>
          evaluator.calls.invoke(base, Operands.of(), { frame, at: heir.at }),
        );
      }
    return undefined;
  }

  /** All that its file gives to a field. */
  field(node: GraphNode, file: SourceFile): Value {
    const isOfNode = ({ at }: Assignment): boolean =>
      [file.declaredAt(at), ...file.targetsAt(at)].some((each) => each?.id === node.id);
    return this.valueOf(file, file.sketch.fields.get(node.name)?.filter(isOfNode) ?? []);
  }

  frameOf({ frame, syntax }: ClassValue): Frame {
    return this.evaluator.innerFrame(frame, syntax.body);
  }

  private ownMember(holder: Instance | ClassValue, owner: ClassValue, name: string): Value | undefined {
    const { file } = owner.frame;
    const isInside = (body: Body | undefined): boolean =>
      body === owner.syntax.body || (body !== undefined && isInside(body.outer));
    const all = file.sketch.fields.get(name)?.filter(({ body }) => isInside(body)) ?? [];
    if (all.length === 0) return undefined;
    const shared = this.valueOf(file, all);
    if (shared.is === 'function') return { ...shared, self: holder };
    if (
      holder.is !== 'object' ||
      !holder.operands ||
      (isOfFramework(shared) && !(shared.is === 'library' && shared.state?.base))
    )
      return shared;
    const own = (): Value => {
      const frame = this.construction(holder).frames.get(owner.syntax);
      const set = all
        .filter(({ body }) => body === frame?.body)
        .map((each) => this.evaluator.assigned(each, frame as Frame));
      // TypeScript's parameter property.
      const given = frame && all[0]?.value.is === 'unknown' ? this.evaluator.variable(name, frame) : undefined;
      return set.length > 0 ? anyOf(set) : (given ?? shared);
    };
    return shared.is === 'unknown' && !isOfFramework(holder) ? { ...later(own), node: shared.node } : own();
  }

  private valueOf(file: SourceFile, all: readonly Assignment[]): Value {
    const { evaluator } = this;
    const values = all.map((each) => evaluator.assigned(each, evaluator.openFrame(file, each.body)));
    const isSet = (_: Value, at: number): boolean => all[at]?.value.is !== 'unknown';
    // A declared type counts only where nothing better is known.
    const made = values.filter((value, at) => isSet(value, at) && isOfFramework(value));
    const typed = values.filter((value, at) => !isSet(value, at) && value !== UNKNOWN);
    const given = values.filter((value, at) => isSet(value, at) && value.is !== 'none');
    return anyOf([made, typed, given].find(({ length }) => length > 0) ?? []);
  }

  private construction(object: Instance): Construction {
    return remembered(this.constructions, object.operands as Operands, () => {
      const made = new Map<ClassSyntax, Frame>();
      let operands = object.operands as Operands;
      for (const each of this.lineOf(object.of)) {
        const isConstructor = (step: Body['steps'][number]): boolean =>
          step.is === 'function' && CONSTRUCTOR.test(step.name ?? '');
        const syntax =
          each.is === 'class' && (each.syntax.body.steps.find(isConstructor) as FunctionSyntax | undefined);
        if (!syntax || each.is !== 'class') continue;
        const from = { frame: each.frame, at: syntax.at };
        const frame = new Frame(each.frame.file, syntax.body, this.frameOf(each), { operands, self: object, from });
        made.set(each.syntax, frame);
        const upwards = syntax.body.steps.find(
          (step) => step.is === 'call' && 'name' in step.callee && /^(super|__init__)$/.test(step.callee.name ?? ''),
        );
        operands = this.evaluator.operands(upwards?.is === 'call' ? upwards.operands : [], frame);
      }
      return { frames: made, operands };
    });
  }
}
