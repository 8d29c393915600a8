import { decodeBuffer } from 'encoding-sniffer';
import type { Element, Root } from 'hast';
import { fromHtml } from 'hast-util-from-html';
import { select, selectAll } from 'hast-util-select';
import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown } from 'mdast-util-to-markdown';
import { parsed } from '../address.ts';

export interface Page {
  /** Empty if it has no text, or asks not to be indexed. */
  markdown: string;
  links: URL[];
}

const NOT_CONTENT = [
  'script, style, noscript, template, svg, iframe, button, select, input, textarea, dialog, nav, footer',
  '[role=navigation], [role=contentinfo], [role=banner], [role=search], [aria-hidden=true]',
  // What is hidden is most often a tab with another language's example.
  '[hidden]:not([role=tabpanel])',
  // The permalinks and line numbers of the usual site generators.
  '.headerlink, .hash-link, .header-anchor, .linenos, .lineno, .line-numbers-wrapper',
].join(', ');
/** These are dropped only from a page that marks no main content. Inside that, they hold its title and its notes. */
const AROUND_CONTENT =
  'header:not(article header, section header), aside:not(article aside), .sidebar, #sidebar, .footer, #footer';

/** An HTML page's main content as Markdown, and the links of all of it. `charset` is the one in its Content-Type. */
export function readPage(bytes: Buffer, url: URL, charset?: string): Page {
  const tree = fromHtml(decodeBuffer(bytes, { transportLayerEncodingLabel: charset }));
  const base = parsed(String(select('base[href]', tree)?.properties.href ?? ''), url) ?? url;
  const rules = selectAll('meta[name=robots i], meta[name=lodegraph i]', tree).map(
    ({ properties }) => properties.content,
  );
  const forbids = (rule: string): boolean =>
    new RegExp(`(?:^|[\\s,])(?:${rule}|none)(?:$|[\\s,])`, 'i').test(rules.join());
  const links = forbids('nofollow') ? [] : linksOf(tree).flatMap((link) => parsed(link, base) ?? []);
  return { links, markdown: forbids('noindex') ? '' : markdownOf(tree) };
}

function linksOf(tree: Root): string[] {
  const refresh = String(select('meta[http-equiv=refresh i]', tree)?.properties.content ?? '');
  const target = /url\s*=\s*['"]?([^'"]+)/i.exec(refresh)?.[1];
  const links = selectAll('a[href]:not([rel~=nofollow], [download])', tree).map(({ properties }) =>
    String(properties.href),
  );
  return target ? [target, ...links] : links;
}

function markdownOf(tree: Root): string {
  const articles = selectAll('article', tree);
  const main = select('main, [role=main]', tree) ?? (articles.length === 1 ? articles[0] : undefined);
  const content = main ?? select('body', tree);
  if (!content) return '';
  const isPermalink = ({ children }: Element): boolean => /^[\s#¶§🔗\u200b]*$/u.test(textOf(children));
  prune(
    content,
    new Set([
      ...selectAll(main ? NOT_CONTENT : `${NOT_CONTENT}, ${AROUND_CONTENT}`, content),
      ...selectAll('a[href^="#"]', content).filter(isPermalink),
    ]),
  );
  const document = toMdast(
    { type: 'root', children: content.children },
    {
      // Addresses of links and images would be searched as if they were words.
      handlers: {
        a: (state, link) => state.all(link),
        img: (_, { properties }) => ({ type: 'text', value: String(properties.alt ?? '') }),
      },
      nodeHandlers: { comment: () => undefined },
    },
  );
  const markdown = toMarkdown(document, { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] });
  const title = textOf(select('title', tree)?.children ?? [])
    .replace(/\s+/g, ' ')
    .trim();
  if (markdown.trim() === '') return '';
  return title === '' || select('h1', content) ? markdown : `# ${title}\n\n${markdown}`;
}

function prune(element: Element, unwanted: ReadonlySet<unknown>): void {
  element.children = element.children.filter((child) => !unwanted.has(child));
  for (const child of element.children) if (child.type === 'element') prune(child, unwanted);
}

function textOf(nodes: Element['children']): string {
  return nodes
    .map((node) => (node.type === 'element' ? textOf(node.children) : node.type === 'text' ? node.value : ''))
    .join('');
}
