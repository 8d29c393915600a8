import { groupBy } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import { type GraphNode, isImport, type NodeId } from '../../core/graph/model.ts';
import { declarationsAt } from '../enclosing.ts';
import { isUntyped, type Outward } from '../libraries/references.ts';
import { Memo } from '../memo.ts';
import { mentionedNames, mentionedPlaces } from '../possible/mentions.ts';
import { type Place, placesAt, subjectsOf } from '../possible/subject.ts';
import { isMember, isType } from '../symbols.ts';
import { mayReferTo } from '../view.ts';
import { computedPlaces } from './computed.ts';
import type { PackageUses, Tie } from './package-uses.ts';

/* What in one project may use the declarations of another's packages, and cannot be tied to them. */

/** An object's key, a keyword argument or an attribute of a tag. */
const KEY =
  /(?<=[{(,]\s{0,80})[\p{L}_$][\p{L}\p{N}_$]*(?=\s*(?:[:}]|=(?![=>])))|(?<=\{[^{}()]{0,200})\b[\p{L}_$][\p{L}\p{N}_$]*(?=,)|(?<=\s)[\p{L}_$][\p{L}\p{N}_$]*(?==["{])/gu;

/** A path, a key or a computed name says nothing of another project's code. */
const OF_ONE_PROJECT = new Set(['path', 'default_import', 'key', 'word']);

/** The sites that have the name of one of some declarations, and whose target is unknown. */
export async function guessesAt(
  uses: PackageUses,
  targets: readonly GraphNode[],
  gaps: readonly Gap[],
): Promise<Tie[]> {
  const { aliases } = uses.offer.names;
  const spellings = targets.flatMap((target) => {
    const own = new Set([target.detail === 'constructor' ? (target.fqn.split(/[.:]+/).at(-2) as string) : target.name]);
    for (const name of isHeld(target) ? [] : own) for (const alias of aliases.get(name) ?? []) own.add(alias);
    const isHidden = isHeld(target)
      ? /^(private\b|#)/.test(target.signature ?? '')
      : !target.exported && target.detail !== 'constructor';
    return target.kind === 'File' || isHidden ? [] : [...own].map((name) => ({ name, target }));
  });
  const byName = groupBy(spellings, ({ name }) => name);
  const keyOf = ({ user, site }: Pick<Outward, 'user' | 'site'>): string => `${user.file} ${site[0]} ${site[1]}`;
  const { references, others } = uses.found;
  const read = new Set([...references, ...others].map(keyOf));
  // A bundler's settings may lead an import that the compiler did not find to the package.
  const lost = new Set<string | null | undefined>(
    gaps.flatMap(({ code, file }) => (code === 'unresolved_import' && uses.names.packaging.build ? file : [])),
  );
  const sought = spellings.flatMap(({ name, target }) => (isHeld(target) || lost.size > 0 ? name : []));
  // A value of one of the package's types may get to any file.
  const elsewhere = (await uses.names.reader.unresolvedNamed(sought))
    .flatMap(({ node, name, sites }) => sites.map((site): Outward => ({ user: node, name, site, paths: [] })))
    .filter((each) => !read.has(keyOf(each)));
  const importers = new Set([...references.map(({ user }) => user.file), ...lost]);
  const tied = new Set(uses.ties.flatMap(({ reference }) => (reference ? keyOf(reference) : [])));
  const unknown = others.filter(
    ({ user, external, paths, isModule }) =>
      !external && !isModule && (lost.has(user.file) || paths.every(({ isGuess }) => isGuess)),
  );
  const unlinked = await unlinkedMembers(uses, targets.filter(isHeld), read);
  return [...uses.open, ...unknown, ...elsewhere, ...unlinked].flatMap((reference) => {
    const { user, site, name, paths } = reference;
    if (tied.has(keyOf(reference))) return [];
    const meant = [...new Set([name, ...paths.map(({ path }) => path.at(-1) as string)])].flatMap(
      (each) => byName.get(each) ?? [],
    );
    return meant
      .filter(
        ({ target }) =>
          (isHeld(target) ? !isImport(site[2]) : importers.has(user.file)) && mayReferTo(user.file, target.file),
      )
      .map(({ target }) => ({ user, target, type: 'uses' as const, site, isGuess: true }));
  });
}

/** The strings, templates and settings that name one of some declarations, and the places that pass a module on. */
export async function placesFor(uses: PackageUses, targets: readonly GraphNode[]): Promise<Place[]> {
  const { names, offer } = uses;
  const all = await subjectsOf(new Memo(offer.names.reader), targets, []);
  // The weak signs would be in every project.
  const subjects = all.map((subject) => ({ ...subject, isUsed: true }));
  const mentions = (await names.reader.mentions([...new Set(subjects.flatMap(mentionedNames))])) ?? [];
  const named = mentionedPlaces(
    subjects,
    mentions.filter(({ form }) => !OF_ONE_PROJECT.has(form)),
  );
  const passed = uses.passed.flatMap(({ reference: { user, site }, holders, contents }) =>
    subjects.flatMap(({ node }) => {
      const id = node.detail === 'constructor' ? (node.parent as NodeId) : node.id;
      if (contents.has(id) && node.kind !== 'File') return placesAt(node, user, [site], 'module_passed');
      return holders.has(node.parent as NodeId) ? placesAt(node, user, [site], 'object_passed') : [];
    }),
  );
  const places = [...named, ...passed, ...(await computedPlaces(uses, subjects, mentions))];
  const users = await declarationsAt(names.reader, places);
  return places.map((place, at) => ({ ...place, user: users[at] }));
}

/** Where the packages are not installed, nothing ties an override or an object's key to the member of its name. */
async function unlinkedMembers(
  uses: PackageUses,
  members: readonly GraphNode[],
  read: ReadonlySet<string>,
): Promise<Outward[]> {
  const { references } = uses.found;
  if (members.length === 0 || references.some(({ external }) => external && !isUntyped(external))) return [];
  const [names, keys] = [members, members.filter(({ kind }) => kind === 'Property')].map(
    (some) => new Set(some.map(({ name }) => name)),
  ) as [Set<string>, Set<string>];
  const heirs = new Set<NodeId | undefined>(
    uses.ties.flatMap(({ user, target }) => (isType(user) && isType(target) ? user.id : [])),
  );
  const found = [...new Set(references.map(({ user }) => user.file as string))].map(async (file) => {
    const [declarations, lines] = await Promise.all([uses.names.declaredIn(file), uses.names.loaders.lines(file)]);
    const overrides = declarations.flatMap((user): Outward | [] =>
      user.range && heirs.has(user.parent) && names.has(user.name)
        ? { user, name: user.name, site: [user.range[0], user.range[1], 'type'], paths: [] }
        : [],
    );
    const places = [...(lines && keys.size > 0 ? lines.text.matchAll(KEY) : [])]
      .filter(([name]) => keys.has(name))
      .map(({ 0: name, index }) => ({ name, file, line: lines?.at(index)[0] ?? 1, column: lines?.at(index)[1] ?? 1 }))
      .filter(({ line, column }) => !read.has(`${file} ${line} ${column}`));
    const users = await declarationsAt(uses.names.reader, places);
    const written = places.map(
      ({ name, line, column }, at): Outward => ({
        user: users[at] as GraphNode,
        name,
        site: [line, column, 'write'],
        paths: [],
      }),
    );
    return [...overrides, ...written];
  });
  return (await Promise.all(found)).flat();
}

function isHeld(node: GraphNode): boolean {
  return (isMember(node) && node.detail !== 'constructor') || node.kind === 'EnumCase';
}
