import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test, vi } from 'vitest';
import { extractSections } from '../../src/extract/markdown/document.ts';
import { MAX_PART_LENGTH, MAX_SECTIONS, sectionsOf } from '../../src/extract/markdown/sections.ts';
import { readDocument } from '../../src/workspace/files/document.ts';
import { MAX_FILE_BYTES } from '../../src/workspace/files/tree.ts';
import { seeded, times } from '../support/random.ts';
import { dedent, scratchFolder } from '../support/repository.ts';

const sections = (text) => sectionsOf('docs/guide.md', text).sections;
const outline = (text) => sections(text).map(({ line, anchor, title }) => [line, anchor, title]);

const GUIDE = dedent(`
  ---
  title: Guide
  # A comment
  ---

  Café.

  # Guide

  ## Install ##
  Run it.

  ### Linux
  ### Windows

  Use
  ---
  Ask.
  ## Install
  Again.`);

function extracted(bytes?) {
  const root = scratchFolder();
  if (bytes) fs.writeFileSync(path.join(root, 'guide.md'), bytes);
  return extractSections('guide.md', readDocument(path.join(root, 'guide.md')));
}

test('a section runs from a heading to the next, and a bare heading lives on in the titles under it', () => {
  expect(sections(GUIDE)).toEqual([
    { line: 1, anchor: '', title: 'guide.md', text: '---\ntitle: Guide\n# A comment\n---\n\nCafé.' },
    { line: 10, anchor: 'install', title: 'Guide > Install', text: '## Install ##\nRun it.' },
    { line: 13, anchor: 'linux', title: 'Guide > Install > Linux', text: '### Linux' },
    { line: 14, anchor: 'windows', title: 'Guide > Install > Windows', text: '### Windows' },
    { line: 16, anchor: 'use', title: 'Guide > Use', text: 'Use\n---\nAsk.' },
    { line: 19, anchor: 'install-1', title: 'Guide > Install', text: '## Install\nAgain.' },
  ]);
  expect(sections(' \n\n')).toEqual([]);
});

test.each([
  '```sh\n# no\n```',
  '~~~\n# no\n\nno\n===',
  '    # no',
  '> # no',
  '> no\n> ===',
  '> no\nlazy\n---',
  '- # no',
  '1. item\n\n   ## no',
  '<!--\n\n# no\n-->',
  '| a |\n|---|\n| b |\n---',
  '[a]: b\n---',
  '#no',
])('%j has no heading', (text) => {
  expect(outline(`# Top\n\n${text}`)).toEqual([[1, 'top', 'Top']]);
});

test.each([
  ['`a_b[0](*c*)` **and** _snake_case_', 'a_b[0](*c*) and snake_case', 'a_b0c-and-snake_case'],
  ['[1.2.0](https://example.invalid/a_b) - *2024*', '1.2.0 - 2024', '120---2024'],
  ['Lode [![CI](ci.svg)](ci)', 'Lode', 'lode-'],
  ['<a name="x"></a>Q&amp;A \\*', 'Q&A *', 'qa-'],
  ['read(path[, options]) or a * b', 'read(path[, options]) or a * b', 'readpath-options-or-a--b'],
  ['Über 日本語', 'Über 日本語', 'über-日本語'],
  ['???', '???', '-1'],
  ['', 'guide.md', '-1'],
])('the heading %j is titled %j', (heading, title, anchor) => {
  expect(outline(`# ${heading}\ntext`)).toEqual([[1, anchor, title]]);
});

test('a long section is cut after a block, else a line, else a word, else between characters', () => {
  const block = 'Some words.\n'.repeat(100).trim();
  expect(sections(`# A\n\n${[block, block, block].join('\n\n')}`)).toEqual([
    { line: 1, anchor: 'a', title: 'A', text: `# A\n\n${block}\n\n${block}` },
    { line: 205, anchor: 'a~2', title: 'A', text: block },
  ]);
  const parts = (text) => sections(text).map((part) => part.text);
  expect(parts(`# A\n\n${'Some words.\n'.repeat(300)}`).map((text) => text.split('\n').length)).toEqual([251, 51]);
  expect(parts('a words '.repeat(500).slice(2)).map((text) => text.slice(-6))).toEqual(['ords a', ' words']);
  expect(parts(`a${'😀'.repeat(2000)}`)).toEqual([`a${'😀'.repeat(1499)}`, '😀'.repeat(501)]);
});

test.each(times(30, (at) => at + 1))('each line is in one section, or is a bare heading (seed %i)', (seed) => {
  const { below, pick } = seeded(seed);
  const kinds = ['', '', '  ', '# A', '## A', '### B', '===', '---', '```', '> q', '- i', '  - j', '    c', '<div>'];
  const lines = times(400, (at) => (below(3) === 0 ? `Line ${at}${' word'.repeat(below(200))}` : pick(kinds)));
  const found = sections(lines.join('\n'));
  const rest = [...lines];
  for (const { line, text } of found) {
    const own = text.split('\n');
    expect(rest.splice(line - 1, own.length, ...own.map(() => ''))).toEqual(own);
    expect(text.length).toBeLessThanOrEqual(MAX_PART_LENGTH);
  }
  // What is left must be headings and nothing else, each with a deeper one after it.
  const left = rest.join('\n').replace(/^#+ .*$|^(.*\S.*\n)+?(===|---)$/gm, '');
  expect(left.trim()).toBe('');
  expect(rest.slice((found.at(-1)?.line ?? 1) - 1).join('')).toMatch(/^\s*$/);
  expect(new Set(found.map(({ anchor }) => anchor)).size).toBe(found.length);
});

test.each([
  ['CRLF', GUIDE.replaceAll('\n', '\r\n')],
  ['CR', GUIDE.replaceAll('\n', '\r')],
  ['a byte order mark', `\uFEFF${GUIDE}`],
  ['UTF-16 LE', Buffer.from(`\uFEFF${GUIDE}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\uFEFF${GUIDE}`, 'utf16le').swap16()],
])('a file with %s reads as a clean one', (_, bytes) => {
  const { sections: found, gap } = extracted(bytes);
  expect([found, gap]).toEqual([sections(GUIDE), undefined]);
});

test('a gap says why a file, or the rest of it, is left out', () => {
  const unread = (cause) => ({ code: 'unread_document', file: 'guide.md', message: expect.stringMatching(cause) });
  expect(extracted(Buffer.from(GUIDE, 'utf16le'))).toMatchObject({ sections: [], gap: unread(/binary, or UTF-16/) });
  expect(extracted('a'.repeat(MAX_FILE_BYTES + 1))).toMatchObject({ sections: [], gap: unread(/4 MiB/) });
  // What overflows the parser's stack depends on the version of Node.
  vi.spyOn(Object.getPrototypeOf(new MarkdownIt().block), 'parse').mockThrowOnce(new RangeError('Stack overflow'));
  expect(extracted(GUIDE)).toMatchObject({ sections: [], gap: unread(/too complex/) });
  expect(extracted()).toMatchObject({ sections: [], gap: unread(/ENOENT/) });
  expect(extracted('# A\n'.repeat(MAX_SECTIONS)).gap).toBeUndefined();
  expect(extracted('# A\n'.repeat(MAX_SECTIONS + 1))).toMatchObject({
    sections: { length: MAX_SECTIONS },
    gap: unread(`from line ${MAX_SECTIONS + 1} on`),
  });
});

// Quadratic time would be minutes at this size.
test.each([
  ['', '> # a\nb\n'],
  ['[', 'a\n'],
  ['', '[a]: b "\n'],
  ['', '[a\u2028'],
  ['', '- '],
  ['', `${'- '.repeat(40)}a\n`],
  ['- a\n', '\n'],
  ['---\n', ' \n'],
  ['<a', ' b'],
  ['<a b', ' '],
  ['# a', ' '],
  ['# ', '#'],
  ['', `# ${'`'.repeat(150)}${'[*_<a '.repeat(25)}\n`],
  ['', 'a\n\n'],
])('%j and a megabyte of %j take linear time', (start, unit) => {
  const started = performance.now();
  sections(`${start}${unit.repeat(2 ** 20 / unit.length)}x\n===`);
  expect(performance.now() - started).toBeLessThan(15_000);
});
