import fs from 'node:fs';
import MarkdownIt from 'markdown-it';

export const ROOT = new URL('../../', import.meta.url);

const DOCS = fs.readdirSync(new URL('docs', ROOT), { recursive: true, encoding: 'utf8' });

export const PAGES = ['README.md', ...DOCS.map((file) => `docs/${file.replaceAll('\\', '/')}`).sort()].filter((file) =>
  file.endsWith('.md'),
);

export const readPage = (page) => fs.readFileSync(new URL(page, ROOT), 'utf8');

const markdown = new MarkdownIt();

export const tokensOf = (page) => markdown.parse(readPage(page), {});

export function blocksOf(page) {
  return tokensOf(page).flatMap(({ type, info, content }) =>
    type === 'fence' ? [{ language: info, text: content }] : [],
  );
}

/** The texts of a page's code blocks in one language. */
export function examples(page, language) {
  return blocksOf(page).flatMap((block) => (block.language === language ? [block.text] : []));
}

/** The command lines in a block of each language, with the output that is shown under them. */
export const COMMANDS_IN = {
  sh: (text) =>
    text
      .replaceAll('\\\n', '')
      .split('\n')
      .map((line) => ({ line })),
  console: (text) =>
    text.split(/^\$ /m).map((entry) => {
      const [line, ...output] = entry.replace('  … edit …\n', '').split('\n');
      return { line, shown: output.join('\n').trimEnd() };
    }),
  // The steps of a workflow.
  yaml: (text) => [...text.matchAll(/^[ -]*(?:run: |if )?(lode .*)/gm)].map(([, line]) => ({ line })),
};

/** A page's command lines without their comments, each with the output that is shown under it. */
export function commandsOf(page) {
  const inBlocks = blocksOf(page).flatMap(({ language, text }) => COMMANDS_IN[language]?.(text) ?? []);
  const [table = ''] = /^\| To ask .*?\n\n/ms.exec(readPage(page)) ?? [];
  const inTable = [...table.matchAll(/`(lode [^`]+)`/g)].map(([, line]) => ({ line }));
  return [...inBlocks, ...inTable]
    .map((command) => ({ ...command, line: command.line.replace(/(^|\s+)# .*/, '') }))
    .filter(({ line }) => line !== '');
}

/** The words of one command, up to a pipe or a redirection. A `<placeholder>` is one word. */
export function wordsOf(command) {
  const words = command.match(/'[^']*'|"[^"]*"|<[^>]+>|\S+/g);
  const end = words.findIndex((word) => /^(\||>>?)$/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
}
