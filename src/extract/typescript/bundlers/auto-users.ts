import { append, once } from '../../../core/collections.ts';
import { textAt } from '../../texts/spellings.ts';
import { EXPORTS, member, moduleName, type Name, overlaps } from '../incremental/names.ts';
import type { Sources } from '../sources.ts';
import type { Bundlers } from './bundlers.ts';

/**
 * Tells where a change to an export goes on if it is imported automatically: to each script that spells its name, under
 * the names that it may have there. Files are paths from the root.
 */
export function autoUsers(sources: Sources, bundlers: Bundlers): (file: string, changed: Name) => [string, Name][] {
  const spellers = once(() => {
    const byWord = new Map<string, string[]>();
    for (const script of sources.scripts) {
      const words = textAt(sources.onDisk(script))?.match(/[\p{ID_Continue}$-]+/gu) ?? [];
      // A dash may be a minus, or part of a tag.
      for (const word of new Set(words.flatMap((each) => [each, ...each.split('-')]).map(plain)))
        append(byWord, word, sources.relative(script));
    }
    return byWord;
  });
  return (file, changed) =>
    (bundlers.autoImported.get(sources.absolute(file)) ?? [])
      .filter(({ name }) => overlaps(member(EXPORTS, name), changed))
      .flatMap(({ as }) =>
        (spellers().get(plain(as)) ?? []).flatMap((user) => {
          // A template reaches it through scaffolding, in which no name is followed.
          const names = sources.components.has(sources.absolute(user))
            ? [EXPORTS]
            : [as, ...['#imports', '#components'].map((module) => member(moduleName(module), as))];
          return names.map((name): [string, Name] => [user, name]);
        }),
      );
}

/** `user-card` and `UserCard` are one tag. */
function plain(word: string): string {
  return word.replaceAll('-', '').toLowerCase();
}
