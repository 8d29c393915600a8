import fs from 'node:fs';

const ROOT = new URL('../../', import.meta.url);

const DOCS = fs.readdirSync(new URL('docs', ROOT), { recursive: true, encoding: 'utf8' });

export const PAGES = ['README.md', ...DOCS.map((file) => `docs/${file.replaceAll('\\', '/')}`).sort()].filter((file) =>
  file.endsWith('.md'),
);

export const readPage = (page) => fs.readFileSync(new URL(page, ROOT), 'utf8');

export function blocksOf(page) {
  return [...readPage(page).matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)].map(([, language, text]) => ({ language, text }));
}

/** The texts of a page's code blocks in one language. */
export function examples(page, language) {
  return blocksOf(page).flatMap((block) => (block.language === language ? [block.text] : []));
}

/** A page's command lines without their comments, each with the output that is shown under it. */
export function commandsOf(page): { line: string; shown?: string }[] {
  const inBlocks = blocksOf(page).flatMap(({ language, text }) => {
    if (language === 'sh')
      return text
        .replaceAll('\\\n', '')
        .split('\n')
        .map((line) => ({ line }));
    if (language !== 'console') return [];
    return text.split(/^\$ /m).map((entry) => {
      const [line, ...output] = entry.replace('  … edit …\n', '').split('\n');
      return { line, shown: output.join('\n').trimEnd() };
    });
  });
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
