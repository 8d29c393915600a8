import type { DeclaredPackage } from '../../extract/languages/packaging.ts';
import { isSamePackage } from '../../extract/languages/packagings.ts';
import type { Library } from '../libraries/libraries.ts';

/** Those of a project's requirements that are for a package. */
export function askingFor(required: readonly Library[], { name, language }: DeclaredPackage): Library[] {
  return required.filter(
    (each) => each.language === language && isSamePackage(language, each.package ?? each.name, name),
  );
}

/** Says what a project asks for, if that names another version than the package's own. A path or a branch names none. */
export function otherVersions(required: readonly Library[], own: DeclaredPackage | undefined): string | undefined {
  if (!own?.version) return undefined;
  const { name, version: indexed } = own;
  const numberIn = (version: string): string => version.replace(/^[\s^~=>v]+|(\.0)+$/g, '');
  const asked = askingFor(required, own).map(({ version = '' }) => version);
  const other = new Set(asked.filter((each) => /^[\s^~=!<>v[(]*\d/.test(each) && numberIn(each) !== numberIn(indexed)));
  return other.size > 0 ? `asks for ${name} ${[...other].join(' and ')}, and ${indexed} is indexed` : undefined;
}
