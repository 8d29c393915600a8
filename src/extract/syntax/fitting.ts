import { groupBy } from '../../core/collections.ts';
import type { Declaration } from './outline.ts';
import type { Project } from './project.ts';

/**
 * Pairs classes with the open interfaces that they fit, which no index relates them to. Only the names of the methods are
 * compared, so it errs towards too many.
 */
export function fittings(
  project: Project,
  declarations: readonly Declaration[],
): [type: Declaration, open: Declaration][] {
  const isMethod = ({ node }: Declaration): boolean => node.kind === 'Method';
  const methods = groupBy(declarations.filter(isMethod), ({ node }) => node.name);
  return declarations
    .filter(({ isOpen }) => isOpen)
    .flatMap((open) => {
      const names = project
        .lineOf(open)
        .flatMap((each) => project.membersOf(each).filter(isMethod))
        .map(({ node }) => node.name);
      const owners = new Set(
        names.flatMap((name) => methods.get(name) ?? []).flatMap((method) => project.ownerOf(method) ?? []),
      );
      return [...owners].flatMap((type): [Declaration, Declaration][] => {
        const line = type.node.kind === 'Interface' ? [] : project.lineOf(type);
        const has = (name: string): boolean => line.some((each) => project.membersNamed(each, name).length > 0);
        return !line.includes(open) && names.every(has) ? [[type, open]] : [];
      });
    });
}
