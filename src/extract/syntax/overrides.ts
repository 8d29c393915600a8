import type { Identity } from '../../core/graph/model.ts';
import type { Syntax } from '../languages/syntax.ts';
import type { Declaration } from './outline.ts';
import { MAX_ANCESTORS, type Project } from './project.ts';

/** On each line of parents, the nearest member that this one overrides or implements. */
export function overriddenBy(project: Project, syntax: Syntax, member: Declaration): Identity[] {
  const { node, outline, trait } = member;
  if (!canOverride(member)) return [];
  const related = member.related.flatMap((symbol) => project.targetOf(symbol, outline) ?? []);
  const owner = project.ownerOf(member);
  if (syntax.isStructural) {
    const parents = owner ? project.parentsOf(owner).flatMap((each) => project.declarationOf(each.node) ?? []) : [];
    const implicit = parents
      .filter(({ isImplementedImplicitly }) => isImplementedImplicitly)
      .flatMap((contract) => project.membersNamed(contract, node.name));
    // The half of a partial member that has the code implements the other.
    const [main, ...heads] = project.partsOf(member);
    const more = [...(node.kind === 'Method' ? implicit : []), ...(main === member && node.symbol ? heads : [])];
    return [...related, ...more.map((each) => each.node)];
  }
  const namesakeIn = (type: Declaration): Identity | undefined => {
    const same = trait ? undefined : project.membersNamed(type, node.name, member.key).find(canOverride);
    if (same) return same.node;
    const namesakes = project.membersNamed(type, node.name).filter(canOverride);
    if (member.key === undefined || trait) return namesakes[0]?.node;
    // Among overloads the index knows which, but it does not speak of an anonymous class's methods.
    const fits = (other: Declaration): boolean =>
      related.length > 0
        ? related.some(({ id }) => id === other.node.id)
        : other.parameters.length === member.parameters.length && member.parent?.node.name === '(anonymous)';
    return namesakes.find(fits)?.node;
  };

  if (trait) {
    return trait.flatMap((symbol) => {
      const own = project.declarationOf(project.targetOf(symbol, outline));
      return (own ? namesakeIn(own) : project.targetOf(`${symbol}${node.name}().`, outline)) ?? [];
    });
  }
  const inherited: Identity[] = [];
  const reached = new Set(owner ? [owner] : []);
  for (const type of reached) {
    const namesake = type === owner ? undefined : namesakeIn(type);
    if (namesake) inherited.push(namesake);
    else if (reached.size <= MAX_ANCESTORS)
      for (const parent of project.parentsOf(type).flatMap((each) => project.declarationOf(each.node) ?? []))
        reached.add(parent);
  }
  // What a library's types hold is known only from the members that the index relates this one to.
  return inherited.length > 0 ? inherited : related.filter(({ file }) => file === null);
}

function canOverride({ node: { kind }, isFinal }: Declaration): boolean {
  return (kind === 'Method' || kind === 'Property') && !isFinal;
}
