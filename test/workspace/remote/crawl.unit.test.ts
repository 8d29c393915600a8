import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl } from '../../../src/workspace/remote/crawl/crawl.ts';
import { DEFAULT_CRAWL_LIMITS } from '../../../src/workspace/remote/crawl/limits.ts';
import { fileOfPage, pageOfFile } from '../../../src/workspace/remote/crawl/names.ts';
import { readPage } from '../../../src/workspace/remote/crawl/page.ts';
import { Secrets } from '../../../src/workspace/remote/crawl/secrets.ts';
import { scratchFolder } from '../../support/repository.ts';
import { answer, filesIn, page, site } from './support.ts';

const HTML = { 'content-type': 'text/html' };
const text = (body) => answer(200, { 'content-type': 'text/plain' }, body);
const redirect = (location) => answer(302, { location });

async function crawler(pages) {
  const served = await site(pages);
  const folder = scratchFolder();
  const root = path.join(folder, 'files');
  async function run({ start = '/', signal = new AbortController().signal, ...limits } = {}) {
    const all = { ...DEFAULT_CRAWL_LIMITS, rate: 1000, ...limits };
    const { gaps, forbidden } = await crawl(new URL(served.origin + start), root, all, { signal, onStep() {} });
    return { files: filesIn(root), forbidden, gaps: gaps.map(({ message }) => message.replace(served.origin, '')) };
  }
  return { ...served, run, folder, read: (file) => fs.readFileSync(path.join(root, file), 'utf8') };
}

const markdown = (html, charset?) => readPage(Buffer.from(html), new URL('http://docs.test/'), charset).markdown;

test('a page keeps its headings, code and tables, and loses its furniture', () => {
  expect(
    markdown(`<title>Site</title><header>Logo</header><nav>Menu</nav>
      <main><header><h1>Retry<a class="headerlink" href="#retry">¶</a></h1></header><script>track()</script><!-- note -->
      <p>Call <a href="/api"><code>retry()</code></a> &amp; wait. <img src="data:x" alt="A chart"></p>
      <h2><a href="#use">Use</a><a href="#use">#</a></h2>
      <pre><button>Copy</button><code class="language-ts"><span>if (a &lt; b)</span><br>  # retry();</code></pre>
      <table><tr><th>Key<th>Default<tr><td>a|b<td>3</table><footer>Edit this page</footer></main><footer>Legal</footer>`),
  ).toBe(
    [
      '# Retry',
      'Call `retry()` & wait. A chart',
      '## Use',
      '```ts\nif (a < b)\n  # retry();\n```',
      '| Key | Default |\n| - | - |\n| a\\|b | 3 |\n',
    ].join('\n\n'),
  );
  expect(markdown('<title>Plain</title><header>Logo</header><aside>Menu</aside><p>Text')).toBe('# Plain\n\nText\n');
  expect(markdown('<meta name="ROBOTS" content="noindex, follow"><p>Text')).toBe('');
});

test.each([
  [Buffer.from('<p>caf\xe9', 'latin1'), undefined, 'café'],
  [Buffer.from('<meta charset="shift_jis"><p>\x93\xfa\x96\x7b', 'latin1'), undefined, '日本'],
  [Buffer.from('<meta charset="latin1"><p>café'), 'utf-8', 'café'],
  [Buffer.from('\ufeff<p>café', 'utf16le'), 'latin1', 'café'],
])('the charset is chosen as in a browser: %#', (bytes, charset, expected) => {
  expect(markdown(bytes, charset)).toBe(`${expected}\n`);
});

test.each([
  ['/', 'index.md'],
  ['/guide/', 'guide/index.md'],
  ['/guide', 'guide.md'],
  ['/guide/index', 'guide/inde=78.md'],
  ['/guide.md/a.html', 'guide.m=64/a.html.md'],
  ['//a//b', '=/a/=/b.md'],
  ['/..%2f..%2fout', '=2E.%2f..%2fout.md'],
  ['/?to=../../out', '=3Fto=3D..=2F..=2Fout.md'],
  ['/.git/config', '=2Egit/config.md'],
  ['/node_modules/c:', 'node_module=73/c=3A.md'],
  ['/%E6%97%A5%E6%9C%AC%FF/%E6%97%A5%20%00', '%E6%97%A5%E6%9C%AC%FF/日%20%00.md'],
])('%s is kept as %s', (address, file) => {
  expect(fileOfPage(new URL(`http://docs.test${address}`))).toBe(file);
  expect(pageOfFile('http://docs.test/start', file)).toBe(`http://docs.test${address}`);
});

test('it stays on the origin and obeys robots.txt, at every hop', async () => {
  const other = await site({ '*': page('Other') });
  const links = ['a#top', 'index.html', '/old', '/out', '/in', '/loop', '/private/x', '/private/open', '/~joe'];
  const { run, asked } = await crawler({
    '/robots.txt': text(
      '\ufeffUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: Lodegraph\r\nDisallow: /private\r\nDisallow: /%7Ejoe\r\nAllow: /*/open$',
    ),
    '/': page('Home', ...links, `${other.origin}/x`, 'mailto:a@example.invalid', '/gone', '/data', '/logo.png'),
    '/index.html': page('Home'),
    '/a': page('A', '/'),
    '/old': redirect('/new/'),
    '/new/': page('New', 'b'),
    '/new/b': '<meta http-equiv="Refresh" content="0; URL=c">',
    '/new/c': page('C'),
    '/out': redirect(`${other.origin}/y`),
    '/in': redirect('/private/y'),
    '/loop': redirect('/loop'),
    '/private/open': page('Open'),
    '/data': text('Not a page'),
  });
  expect(await run()).toEqual({
    files: ['a.md', 'index.md', 'new/c.md', 'new/index.md', 'private/open.md'],
    forbidden: 3,
    gaps: ['/loop was not read: it redirects over 5 times.'],
  });
  expect(other.asked).toEqual([]);
  expect(asked.filter((url) => /private|joe|png/.test(url))).toEqual(['/private/open']);
});

test.each([
  [answer(503), /robots.txt could not be read, so nothing was crawled: the server answered 503/],
  [redirect('http://127.0.0.1:1/robots.txt'), /it leads to another origin/],
  [text('User-agent: *\nDisallow: /'), /was not read: robots.txt forbids it/],
])('robots.txt can stop it before any page: %#', async (robots, message) => {
  const { run, asked } = await crawler({ '/robots.txt': robots, '/': page('Home') });
  await expect(run()).rejects.toThrow(message);
  expect(asked).not.toContain('/');
});

test.each([
  ['Crawl-delay: 0.1', 1000],
  ['Crawl-delay: 0.001', 10],
])('with %s and %i requests a second, it waits for the slower', async (rule, rate) => {
  const { run } = await crawler({
    '/robots.txt': text(`User-agent: *\n${rule}`),
    '/': page('Home', 'a'),
    '/a': page('A'),
  });
  const started = performance.now();
  await run({ rate });
  expect(performance.now() - started).toBeGreaterThan(195);
});

test('each limit is a gap, and pages under the start come first', async () => {
  const { run, pages } = await crawler({
    '/docs/': page('Docs', '/blog', 'a', 'b'),
    '/docs/a': page('A'),
    '/docs/b': answer(200, { ...HTML, 'content-encoding': 'gzip' }, gzipSync(' '.repeat(2 ** 23))),
    '/blog': page('Blog'),
  });
  const start = '/docs/';
  expect(await run({ start, pages: 2 })).toMatchObject({
    files: ['docs/a.md', 'docs/index.md'],
    gaps: ['The crawl stopped at its limit of 2 pages, which --max-pages raises, with 2 links not followed.'],
  });
  expect((await run({ start, totalBytes: 2 ** 20 })).gaps).toEqual([
    'The crawl stopped at its limit of 1 MiB, with 1 link not followed.',
    '/docs/b was not read: it is over the limit of 4 MiB.',
  ]);
  pages['/docs/b'] = (response) => response.writeHead(200, HTML).write('<p>');
  expect((await run({ start, requestMs: 300 })).gaps).toEqual(['/docs/b was not read: it took too long.']);
  pages['/docs/a'] = answer(429, { 'retry-after': '60' });
  expect((await run({ start, totalMs: 30_000 })).gaps).toEqual([
    'The crawl stopped at its limit of 0.5 minutes, with 3 links not followed.',
    "An earlier crawl's text stands in for 2 pages that this one did not reach.",
  ]);
});

test('a failed or interrupted crawl leaves the good one', async () => {
  const { run, pages, folder, read } = await crawler({
    '/': page('Home', 'a', 'gone'),
    '/a': page('A', 'b'),
    '/b': page('B'),
    '/gone': page('Gone'),
  });
  await run();
  const controller = new AbortController();
  const failures = [
    [{ '/': answer(500) }, 'the server answered 500'],
    [{ '/': '<div id="app"></div>' }, 'No text was found'],
    [
      { '/': page('Changed', 1, 2, 3, 4, 5), '*': (response) => response.destroy(), '/robots.txt': text('') },
      'in a row',
    ],
    [{ '/1': () => controller.abort(new Error('Stopped')) }, 'Stopped'],
  ] as const;
  for (const [changes, message] of failures) {
    Object.assign(pages, changes);
    await expect(run({ signal: controller.signal })).rejects.toThrow(message);
    expect(filesIn(folder)).toEqual(['files/a.md', 'files/b.md', 'files/gone.md', 'files/index.md']);
    expect(read('index.md')).toContain('Home');
  }

  Object.assign(pages, { '/': page('Changed', 'a', 'gone'), '/a': answer(502), '/gone': answer(410) });
  expect(await run()).toMatchObject({
    files: ['a.md', 'b.md', 'index.md'],
    gaps: [
      "An earlier crawl's text stands in for 2 pages that this one did not reach.",
      '/a was not read: the server answered 502.',
    ],
  });
  expect(read('index.md')).toContain('Changed');
});

test.each([
  ['/docs/?token=hunter2', '/docs/?token=***'],
  ['/?lang=de&k=1&v=2', '/?lang=de&k=***&v=2'],
  ['/?hunter2', '/?***'],
  ['/a;jsessionid=0123456789abcdef?page=a%20b', '/a?page=a%20b'],
])('the address %s is kept as %s', (typed, kept) => {
  expect(new Secrets(new URL(`http://docs.test${typed}`)).address).toBe(`http://docs.test${kept}`);
});

test('a long value is taken out of pages whatever its name, and a word is not', () => {
  const secrets = new Secrets(new URL('http://docs.test/?t=0123456789abcdef&product=billing'));
  expect(secrets.outOfPage('Call billing with 0123456789abcdef')).toBe('Call billing with ***');
});

test('a link loses a short value whose name is that of a credential, and keeps one that picks a page', () => {
  const link = new URL('http://docs.test/a?access_token=A&api_key=B&X-Amz-Signature=C&key=timeout&pageToken=2');
  expect(new Secrets(new URL('http://docs.test/')).outOf(link).search).toBe('?key=timeout&pageToken=2');
});

test('a renewed token names the same site, and another value names another', () => {
  const identities = (...queries) =>
    new Set(queries.map((query) => new Secrets(new URL(`http://docs.test/?${query}`)).identity));
  expect([identities('token=a', 'token=b').size, identities('product=a', 'product=b').size]).toEqual([1, 2]);
});

test('no file, text, gap or error of a crawl holds a credential', async () => {
  const [token, signed] = ['token=_hunter*2_', 'X-Amz-Signature=0123456789abcdef'];
  const other = await site({});
  const links = [`a?${token}&v=2`, `b?${signed}`, 'c?key=timeout', `closed?${token}`, `d?next=%2F%3F${token}`];
  const docs = await crawler({
    [`/?${token}`]: page(`Run curl /api?${token}`, ...links),
    ...Object.fromEntries(links.map((link) => [`/${link}`, link.startsWith('closed') ? answer(403) : page(link[0])])),
    [`/away?${token}`]: redirect(`${other.origin}/in?${signed}&${token}`),
  });
  expect(await docs.run({ start: `/?${token}` })).toMatchObject({
    files: ['a=3Fv=3D2.md', 'b.md', 'c=3Fkey=3Dtimeout.md', 'd.md', 'index.md'],
    gaps: ['/closed was not read: the server answered 403.'],
  });
  expect(docs.read('index.md')).toContain('# Run curl /api?token=***\n');
  await expect(docs.run({ start: `/away?${token}` })).rejects.toThrow(
    `${docs.origin}/away was not read: it leads to another origin, ${other.origin}/in.`,
  );
});
