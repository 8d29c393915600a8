import path from 'node:path';
import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { needs } from '../../support/languages.ts';

const ANSWER =
  'edits { file line column length text } files { file movedTo } possible { items { file line reason } } meta { complete }';

export function ask(repo, symbol, name) {
  return repo.get(`rename(symbol: ${JSON.stringify(symbol)}, name: ${JSON.stringify(name)}) { ${ANSWER} }`);
}

/**
 * The rename `symbol name` as a line: `a.ts:3` for an edit, with its text if that is more than the name, `a.ts:3?string` for
 * a possible place, and `complete`. A refusal gives its reason.
 */
async function renamed(repo, question) {
  const [symbol, name = 'Zz'] = question.split(' ');
  const placeOf = ({ file, line }) => `${path.basename(file)}:${line}`;
  try {
    const { edits, files, possible, meta } = await ask(repo, symbol, name);
    return [
      ...edits.map((edit) => placeOf(edit) + (edit.text === name ? '' : `(${edit.text})`)),
      ...files.flatMap(({ movedTo }) => (movedTo ? `->${path.basename(movedTo)}` : [])),
      ...new Set(possible.items.map((place) => `${placeOf(place)}?${place.reason}`)),
      ...(meta.complete ? ['complete'] : []),
    ].join(' ');
  } catch (error) {
    if (error.code !== 'REFUSED') throw error;
    return error.message.replace(/^Cannot rename .*?: /, 'refused: ');
  }
}

/** Extracts one project, and makes a test of each `[kind, question, answer]`. It gives a function for the project. */
export function project(language, files, cases) {
  let repo: ReturnType<typeof inMemory>;
  const opened = () => (repo ??= inMemory(files));
  test.for(cases)('%s', async ([, question, expected], context) => {
    if (language) needs(context, language);
    expect(await renamed(await opened(), question)).toBe(expected);
  });
  return opened;
}
