import { ANY_NAME, type Mention } from '../../core/graph/mentions.ts';
import { Memo } from '../memo.ts';
import { isImportable, type Place, placesAt, type Subject, subjectsOf } from '../possible/subject.ts';
import { mayReferTo } from '../view.ts';
import type { PackageUses } from './package-uses.ts';

/**
 * The places in one project that pick a method or a module by a name that is made at run time, and may get one of
 * another's. `named` are its mentions of those and of their modules.
 */
export async function computedPlaces(
  uses: PackageUses,
  subjects: readonly Subject[],
  named: readonly Mention[],
): Promise<Place[]> {
  const { reader } = uses.names;
  const all = (await reader.mentions([ANY_NAME])) ?? [];
  const mentions = all.filter(({ file }) => mayReferTo(file, subjects[0]?.node.file ?? null));
  const [picks, loads] = [
    mentions.filter(({ form }) => form !== 'computed_import'),
    mentions.filter(({ form }) => form === 'computed_import'),
  ];
  return (
    await Promise.all([methodsPicked(uses, subjects, picks, named), modulesLoaded(uses, subjects, loads)])
  ).flat();
}

/** A name with no fixed start could be any, so it counts only in a file that has to do with the package. */
async function methodsPicked(
  { names, found, ties }: PackageUses,
  subjects: readonly Subject[],
  picks: readonly Mention[],
  named: readonly Mention[],
): Promise<Place[]> {
  const methods = subjects.flatMap(({ node }) => (node.kind === 'Method' && node.detail !== 'constructor' ? node : []));
  if (methods.length === 0) return [];
  const users = new Set([
    ...found.references.map(({ user }) => user.file),
    ...named.flatMap(({ form, file }) => (form === 'qualified' ? file : [])),
  ]);
  const untyped = (await names.reader.unresolvedNamed([ANY_NAME])).filter(({ node }) => users.has(node.file));
  return methods.flatMap((target) => {
    const withClass = new Set(ties.flatMap((tie) => (tie.target.id === target.parent ? tie.user.file : [])));
    const fits = ({ file, form, qualifier: start }: Mention): boolean =>
      start ? target.name.startsWith(start) : (form === 'other_call' ? users : withClass).has(file);
    const isOpen = (place: Place): boolean =>
      !picks.some(({ file, line, qualifier }) => qualifier && file === place.file && line === place.line);
    return [
      ...picks
        .filter(fits)
        .map(({ file, line, column }): Place => ({ target, file, line, column, reason: 'computed_name' })),
      ...untyped.flatMap(({ node, sites }) => placesAt(target, node, sites, 'computed_name').filter(isOpen)),
    ];
  });
}

/** As inside a project, a name with no fixed start says something only about what nothing else uses. */
async function modulesLoaded(
  { offer, ties }: PackageUses,
  subjects: readonly Subject[],
  loads: readonly Mention[],
): Promise<Place[]> {
  const importable = subjects.filter(isImportable);
  if (loads.length === 0 || importable.length === 0) return [];
  const own = await subjectsOf(
    new Memo(offer.names.reader),
    importable.map(({ node }) => node),
  );
  return own.flatMap(({ node: target, language, isUsed }) => {
    const paths = offer.hints.map((hint) => `${language.modulePath(hint)}/`);
    const isExplained = isUsed || ties.some((tie) => tie.target.id === target.id);
    return loads
      .filter(({ qualifier: start }) =>
        start ? paths.some((path) => start.startsWith(path) || path.startsWith(start)) : !isExplained,
      )
      .map(({ file, line, column }): Place => ({ target, file, line, column, reason: 'computed_import' }));
  });
}
