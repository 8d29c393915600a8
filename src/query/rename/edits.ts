import type { Edit } from '../../core/generated/answers.ts';
import { hyphenated } from '../possible/components/texts.ts';
import type { Family } from './family.ts';
import type { Meaning } from './meanings.ts';

/** An occurrence, and which of its halves get the new name. */
export interface Change extends Meaning {
  renamesKey: boolean;
  renamesValue: boolean;
}

/** The occurrences that get the new name, and those of which it cannot be told. */
export function changesIn(meanings: readonly Meaning[], family: Family): { changes: Change[]; unsure: Meaning[] } {
  const all = meanings.map((each) => ({
    ...each,
    renamesKey: family.has(each.key),
    renamesValue: family.has(each.value),
  }));
  // In `{ save }` the key stays, and so must whatever reads that key.
  const isKeyKept = all.some(({ at, renamesKey, renamesValue }, index) =>
    at.shorthand
      ? !at.shorthand.isPattern && renamesValue && !renamesKey
      : at.holdsNamesake && !renamesValue && all[index + 1]?.renamesValue,
  );
  const passed = all.filter(
    (each) => isKeyKept && each.mayBePassedOn && (each.at.shorthand ? each.renamesKey : each.renamesValue),
  );
  for (const each of passed) each[each.at.shorthand ? 'renamesKey' : 'renamesValue'] = false;
  return {
    changes: all.filter(({ renamesKey, renamesValue }) => renamesKey || renamesValue),
    unsure: family.symbols.some(({ exported }) => exported) ? passed : [],
  };
}

export function editOf({ at, renamesKey, renamesValue }: Change, old: string, name: string): Edit {
  const { file, lines, start, end, shorthand, isHyphenated } = at;
  const edit = (from: number, to: number, text: string): Edit => {
    const [line, column] = lines.at(from);
    return { file, line, column, length: to - from, text };
  };
  const spelled = isHyphenated ? hyphenated(name) : name;
  if (!shorthand || (renamesKey && renamesValue)) return edit(start, end, spelled);
  const { from = start, to = end, spell } = shorthand;
  const written = lines.text.slice(start, end);
  const modifiers = lines.text.slice(from, start).replace(/^\{\s*/, '');
  const value = renamesValue ? name : isHyphenated ? old : written;
  return edit(from, to, spell(renamesKey ? spelled : written, modifiers + value));
}
