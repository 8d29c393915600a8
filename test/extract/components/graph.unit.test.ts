import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Lines } from '../../../src/core/graph/lines.ts';
import { ANGULAR, ASTRO, LIBRARY, MDX, SVELTE, VUE } from '../../support/components.ts';
import { check, extract } from '../../support/graph.ts';
import { repository } from '../../support/repository.ts';

/** Also holds every name in the graph to the text at its place, and so finds any scaffolding that is left. */
async function checkComponents(components, expected) {
  const graph = await check(
    { ...LIBRARY, ...components },
    `${expected}\nnot gap syntax_error\nnot gap unresolved_import`,
  );
  const plain = (name) => name.replaceAll('-', '').toLowerCase();
  for (const { path: file, text, nodes, edges, unresolved } of graph.files.filter(
    ({ path }) => !/\.(d\.ts|js)$/.test(path),
  )) {
    expect(text).toBe({ ...LIBRARY, ...components }[file]);
    const lines = new Lines(text);
    const wordAt = ([line, column]) => /^[\w$-]*/.exec(text.slice(lines.offset(line, column)))[0];
    const named = [
      ...nodes
        .filter(({ name, detail, range }) => range && /^[\w$]+$/.test(name) && detail !== 'component')
        .map(({ name, range }) => ({ name, sites: [range] })),
      ...edges
        .map(({ target, sites = [] }) => ({ ...graph.nodes.get(target), sites }))
        .filter(({ kind }) => kind !== 'File'),
      ...unresolved,
    ];
    const misplaced = named.flatMap(({ name, sites }) =>
      sites.filter((site) => plain(wordAt(site)) !== plain(name)).map((site) => `${file}:${site} ${name}`),
    );
    expect(misplaced).toEqual([]);
  }
  return graph;
}

test('Vue', async () => {
  const { named, edges } = await checkComponents(
    VUE,
    `Function price-tag.vue:PriceTag
     price-tag.vue:PriceTag -calls-> shop.ts:euros
     price-tag.vue:PriceTag -reads-> price-tag.vue:PriceTag.netAmount
     Cart.vue -imports-> price-tag.vue
     Cart.vue:Cart -writes-> price-tag.vue:PriceTag.netAmount
     Cart.vue:Cart -writes-> price-tag.vue:PriceTag.picked
     Cart.vue:Cart -calls-> shop.ts:stock
     Cart.vue:Cart -calls-> shop.ts:Item.cost
     Cart.vue:Cart -reads-> shop.ts:Item.label
     Cart.vue:Cart -reads-> shop.ts:featured
     Cart.vue:Cart -reads-> shop.ts:Size.Big
     Cart.vue:Cart -reads-> Cart.vue:pick
     Cart.vue:Cart -reads-> Cart.vue:open
     Cart.vue:Cart -writes-> Cart.vue:total
     Cart.vue:Cart -calls-> Badge.vue:Badge
     Cart.vue:Cart -writes-> Badge.vue:props.size
     Cart.vue:Cart -calls-> Cart.vue:Cart
     Cart.vue:Cart -calls-> ?NotKnown
     not Cart.vue:Cart -reads-> shop.ts
     home/index.vue:Home -calls-> Old.vue:Old
     home/index.vue:Home -calls-> shop.ts:euros
     Cart.vue:Cart -calls-> Split.vue:Split
     Cart.vue:Cart -reads-> Cart.vue:child
     Split.vue -uses-> split.js
     Split.vue:Split -calls-> ?shout
     Const Badge.vue:KINDS
     Badge.vue:Badge -reads-> Badge.vue:twice
     Badge.vue:twice -reads-> Badge.vue:props.size
     Old.vue:Old -calls-> Badge.vue:Badge
     Old.vue:Old -calls-> Old.vue:Old.methods.save`,
  );
  const [[cart], [tag]] = [named('Cart.vue:Cart'), named('price-tag.vue:PriceTag')];
  expect(edges.find(({ source, target }) => source === cart.id && target === tag.id).sites).toEqual([
    [2, 4, 'call'],
    [3, 4, 'call'],
  ]);
});

test('Svelte', () =>
  checkComponents(
    SVELTE,
    `Price.svelte:text -calls-> shop.ts:euros
     Price.svelte:Price -reads-> Price.svelte:text
     List.svelte:List -calls-> Price.svelte:Price
     List.svelte:List -writes-> Price.svelte:Price.amount
     List.svelte:List -writes-> Legacy.svelte:title
     List.svelte:List -calls-> shop.ts:Item.cost
     List.svelte:List -calls-> List.svelte:row
     List.svelte:row -calls-> Price.svelte.ts:beside
     List.svelte:row -uses-> List.svelte:name
     Legacy.svelte:loud -reads-> Legacy.svelte:title
     Legacy.svelte:Legacy -reads-> stores.ts:count
     Legacy.svelte -imports-> stores.ts`,
  ));

test("props that are set without their name: Svelte's `children` and Vue's `modelValue`", () =>
  check(
    {
      'Box.svelte': '<script lang="ts">let props: { children?: any; top?: any } = $props();</script>',
      'Full.svelte': "<script>import Box from './Box.svelte';</script><Box>Hi{#snippet top()}{/snippet}</Box>",
      'Field.vue': '<script setup lang="ts">defineProps<{ modelValue: string }>();</script>',
      'Form.vue': `<script setup>import Field from './Field.vue'; let text = '';</script>
        <template><Field v-model="text" /></template>`,
      'Empty.svelte': "<script>import Box from './Box.svelte';</script><Box />",
    },
    `Full.svelte:Full -calls-> Box.svelte:Box
     Full.svelte:Full -writes-> Box.svelte:Box.children
     Full.svelte:Full -writes-> Box.svelte:Box.top
     Form.vue:Form -writes-> Field.vue:Field.modelValue
     not Empty.svelte:Empty -writes-> Box.svelte:Box.children`,
  ));

test('Astro', () =>
  checkComponents(
    ASTRO,
    `Card.astro:Card -calls-> shop.ts:euros
     Card.astro:Card -reads-> Card.astro:Props.amount
     not Card.astro:Card -uses-> Card.astro:Card
     index.astro:Index -calls-> Card.astro:Card
     index.astro:Index -writes-> Card.astro:Props.amount
     index.astro:Index -calls-> shop.ts:Item.cost
     index.astro:items -calls-> shop.ts:euros`,
  ));

test('MDX', () =>
  checkComponents(
    MDX,
    `chart.mdx -calls-> shop.ts:stock
     chart.mdx -calls-> shop.ts:Item.cost
     chart.mdx -calls-> Chart.tsx:Chart
     chart.mdx -reads-> ?label
     not chart.mdx -uses-> shop.ts:euros
     not chart.mdx -calls-> ?euros
     not chart.mdx -reads-> ?euros
     not chart.mdx -reads-> ?item
     not Function chart.mdx:Chart`,
  ));

test('a page of MDX is stored without its keys, and can be imported', async () => {
  const { files } = await check(
    { 'keys.mdx': 'Set `password = "hunter2hunter2"`.', 'main.ts': "import Keys from './keys.mdx';\nKeys();" },
    'main.ts -imports-> keys.mdx',
  );
  expect(files[0].text).toBe('Set `password = "**************"`.');
});

test('Angular', () =>
  checkComponents(
    ANGULAR,
    `cart.component.html -calls-> cart.component.ts:CartComponent.checkout
     cart.component.html -writes-> cart.component.ts:CartComponent.isOpen
     cart.component.html -reads-> cart.component.ts:CartComponent.rows
     cart.component.html -calls-> shop.ts:Item.cost
     cart.component.html -reads-> ?label
     not cart.component.html -uses-> cart.component.ts:CartComponent.row
     not cart.component.html -uses-> cart.component.ts:CartComponent.money
     not cart.component.html -uses-> cart.component.ts:CartComponent.onKey
     cart.component.ts:CartComponent -calls-> cart.component.ts:CartComponent.onKey
     not cart.component.ts:CartComponent -uses-> cart.component.ts:CartComponent.rows
     not cart.component.html -reads-> ?click
     menu.html -calls-> menu.ts:Menu.close
     inline.ts:Inline -calls-> inline.ts:Inline.hide
     inline.ts:Inline -reads-> inline.ts:Inline.isShown`,
  ));

test('a component that cannot be parsed costs its template and a gap, and one that is not found leaves its name', () =>
  check(
    {
      ...LIBRARY,
      'Bad.svelte': "<script>import { euros } from './shop'; const text = euros(1);</script>{#if}",
      'Bad.vue': '<template><p>{{ euros( }}</template>',
      'Open.vue': '<template><p>{{ euros() }}',
      'Bad.astro': '---\nconst = ;\n---\n<p>{',
      'Good.svelte':
        "<script>import Bad from './Bad.svelte'; import Lost from '#/Lost.svelte';</script><Bad /><Lost />",
    },
    `gap syntax_error Bad.svelte
     gap syntax_error Bad.vue
     gap syntax_error Open.vue
     gap syntax_error Bad.astro
     gap unresolved_import Good.svelte
     Good.svelte:Good -calls-> ?Lost
     not gap syntax_error Good.svelte
     Bad.svelte:text -calls-> shop.ts:euros
     Good.svelte:Good -calls-> Bad.svelte:Bad`,
  ));

test("a template in Pug keeps its names, and none of the project's plugins or settings run", async () => {
  const code = "require('node:fs').writeFileSync(__dirname + '/ran', '');";
  const { root } = repository({
    'tsconfig.json': { vueCompilerOptions: { plugins: ['./plugin.cjs'] } },
    'plugin.cjs': code,
    'svelte.config.cjs': code,
    'A.vue': '<!-- @plugins ["./plugin.cjs"] -->\n<template lang="pug">p {{ shout() }}</template>',
    'B.svelte': '<p />',
  });
  const { files } = await extract(root);
  expect(files.find((file) => file.path === 'A.vue').unresolved.map(({ name }) => name)).toContain('shout');
  expect(fs.existsSync(path.join(root, 'ran'))).toBe(false);
});
