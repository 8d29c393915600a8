import { remembered } from '../../core/collections.ts';
import type { Identity } from '../../core/graph/model.ts';
import { isClassLike } from '../scip/kinds.ts';
import type { Declaration } from './outline.ts';
import type { Project } from './project.ts';

/** What happens when one of a project's types is constructed. */
export class Constructions {
  private readonly constructors = new Map<Declaration, Declaration[]>();
  private readonly fields = new Map<Declaration, Declaration[]>();

  constructor(private readonly project: Project) {}

  /** The type or enum's case that a call of this makes, if any. */
  madeBy(target: Identity): Identity | undefined {
    if (isClassLike(target.kind) || target.kind === 'EnumCase') return target;
    const declaration = target.name === 'constructor' ? this.project.declarationOf(target) : undefined;
    return declaration && this.project.ownerOf(declaration)?.node;
  }

  /** Those that can run where only the class is named, which may be an ancestor's. Overloads are told by their count of parameters. */
  constructorsOf(type: Declaration, operands: number): Identity[] {
    const fits = ({ key, parameters, rests }: Declaration): boolean =>
      key === undefined ||
      operands === parameters.length ||
      (rests.positional !== undefined && operands >= rests.positional);
    return this.nearestConstructors(type)
      .filter(fits)
      .map(({ node }) => node);
  }

  /** The fields that operands fill by their place, where there is no constructor to take them. */
  fieldsOf(type: Declaration): Declaration[] {
    const { project } = this;
    return remembered(this.fields, type, () => {
      const ancestry = type.takesFields === 'own' ? [type] : [...project.ancestryOf(type)].reverse();
      const all = ancestry.flatMap((each) => (each.takesFields ? project.membersOf(each) : []));
      const filled = all.filter(({ node, isUnfilled }) => node.kind === 'Property' && !isUnfilled);
      // A field that is declared again keeps its place.
      return [...new Map(filled.map((field) => [field.node.name, field])).values()];
    });
  }

  private nearestConstructors(type: Declaration): Declaration[] {
    const { project, constructors } = this;
    return remembered(constructors, type, () => {
      for (const each of project.ancestryOf(type)) {
        const own = project.membersOf(each).filter(({ node, isStatic }) => node.detail === 'constructor' && !isStatic);
        if (own.length > 0 || each.takesFields) return own;
      }
      return [];
    });
  }
}
