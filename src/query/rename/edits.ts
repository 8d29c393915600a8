import { countLeading, groupBy } from '../../core/collections.ts';
import type { Edit } from '../../core/generated/answers.ts';
import type { InferredLabel } from '../../extract/languages/naming.ts';
import { hyphenated } from '../possible/components/texts.ts';
import type { Family } from './family.ts';
import type { Meaning } from './meanings.ts';
import type { Occurrence } from './occurrences.ts';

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

/** The edits for some changes, in order. `meanings` are all the occurrences of the old name. */
export function editsOf(changes: readonly Change[], meanings: readonly Meaning[], old: string, name: string): Edit[] {
  const renamed = new Set(changes.map(({ at }) => at));
  const kept = meanings.flatMap(({ at }) => (/^(member|key)$/.test(at.form) && !renamed.has(at) ? at : []));
  const readers = groupBy(kept, ({ file }) => file);
  return [...groupBy(changes, ({ at }) => at.file)].flatMap(([file, own]) => {
    const edits = new Map(own.map((change) => [change.at.start, editOf(change, old, name)]));
    for (const { lines, start, end, label } of own.map(({ at }) => at)) {
      if (!label || !isNeeded(label, readers.get(file) ?? [], name)) continue;
      const [line, column] = lines.at(label.from);
      const edit = edits.get(label.from) ?? { file, line, column, length: 0, text: '' };
      edits.set(label.from, { ...edit, text: lines.text.slice(start, end) + label.sign + edit.text });
    }
    return [...edits].sort(([a], [b]) => a - b).map(([, edit]) => edit);
  });
}

/** Whether something may read a label, or the new name would take another's away. */
function isNeeded({ seenIn }: InferredLabel, readers: readonly Occurrence[], name: string): boolean {
  if (!seenIn || seenIn.others.includes(name)) return true;
  return (readers[countLeading(readers, ({ start }) => start < seenIn.start)]?.start ?? seenIn.end) < seenIn.end;
}

function editOf({ at, renamesKey, renamesValue }: Change, old: string, name: string): Edit {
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
