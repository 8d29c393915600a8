import fs from 'node:fs';
import Slugger from 'github-slugger';
import { expect, test } from 'vitest';
import { PAGES, ROOT, tokensOf } from './support/pages.ts';

test('every relative link in the README and the docs leads to a file, and its anchor to a heading', () => {
  const links = PAGES.flatMap((page) => linksOf(page).map((link) => ({ page, link })));
  expect(links.some(({ link }) => link.includes('.md#'))).toBe(true);
  const dead = links.filter(({ page, link }) => !resolves(new URL(link, new URL(page, ROOT))));
  expect(dead.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});

/** The addresses of a page's links and images, without those of other sites. */
function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !URL.canParse(link));
}

function resolves(target) {
  if (!fs.existsSync(target)) return false;
  return target.hash === '' || anchorsOf(target).includes(decodeURIComponent(target.hash.slice(1)));
}

/** As GitHub makes them. */
function anchorsOf(page) {
  const slugger = new Slugger();
  return tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ children }) => slugger.slug(children.map(({ content }) => content).join('')));
}
