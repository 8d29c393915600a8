import { appended } from './merge.ts';

const START = '<!-- lodegraph -->';
const END = '<!-- /lodegraph -->';

/** Markdown with the note for agents that have only the CLI. `program` is what a shell runs for `lode`. */
export function withNote(text: string, program: string, lineEnd: string): string {
  const note = [
    START,
    `- Ask \`lode\`${program === 'lode' ? '' : ` (run it as \`${program}\`)`} before you grep or read files: it answers from the compiler's graph of this code.`,
    '- `lode overview` maps the project, `lode search <words>` finds code, `lode callers <symbol>` lists its callers, and `lode context <symbol>` gives its definition, users and uses.',
    '- `lode impact --diff` says what your changes can break and which tests to run, `lode flow <value>` where a value comes from, and `lode rename <symbol> <name> --write` renames.',
    '- A symbol is `Cache.save` or `src/cache.ts:12`. Run `lode index` once, add `--fresh` after an edit, and `--json` for JSON.',
    END,
  ].join('\n');
  const marks = [...text.matchAll(new RegExp(`(?<=^[ \\t]*)(?:${START}|${END})(?=[ \\t]*$)`, 'gm'))];
  const [start, end] = marks;
  if (!start) return appended(text, note, lineEnd);
  if (marks.length > 2 || start[0] !== START || end?.[0] !== END)
    throw new Error(`the note must lie between one \`${START}\` and one \`${END}\``);
  // A formatter may have wrapped it, or put empty lines around the list.
  const words = (lines: string): string => lines.replace(/\s+/g, ' ');
  const to = end.index + END.length;
  if (words(text.slice(start.index, to)) === words(note)) return text;
  return text.slice(0, start.index) + note.replaceAll('\n', lineEnd) + text.slice(to);
}
