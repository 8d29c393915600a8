import { ANGULAR, ASTRO, LIBRARY, MDX, SVELTE, VUE } from '../../support/components.ts';
import { project } from './support.ts';

const MORE = {
  'More.svelte': `
    <script lang="ts">
      import Price from './Price.svelte';
      import { stock } from './shop';
      let amount = $state(1), open = $state(true), value = $state('');
      function tip(node: Element) {}
    </script>
    <Price {amount} />
    <input class:open bind:value use:tip title="is {open}" />
    {#each stock() as { label }}{label} {amount}{/each}
    {#if open}open{/if}`,
  'More.vue': `
    <script setup lang="ts">
    import { euros, stock } from './shop';
    import PriceTag from './price-tag.vue';
    const netAmount = 1, active = true, item = 2, rows = stock();
    const vFocus = {};
    const color = 'red';
    import { ref } from 'vue';
    const field = ref();
    </script>
    <template>
      <PriceTag :netAmount />
      <b :class="{ active }" v-focus :title="\`a \${euros(item)}\`">active {{ item }}</b>
      <i v-for="item in rows">{{ item.label }}</i>
      <input ref="field" />
    </template>
    <style>b { color: v-bind(color); }</style>`,
};

project(undefined, { ...LIBRARY, ...VUE, ...SVELTE, ...ASTRO, ...MDX, ...ANGULAR, ...MORE }, [
  [
    'a method in every kind of template',
    'Item.cost zz',
    'Cart.vue:2 Cart.vue:3 List.svelte:9 cart.component.html:2 chart.mdx:13 index.astro:6 shop.ts:1 complete',
  ],
  [
    'a prop, with and without hyphens',
    'PriceTag.netAmount grossAmount',
    'Cart.vue:2(gross-amount) Cart.vue:3 More.vue:11(grossAmount="netAmount") price-tag.vue:4 price-tag.vue:7 complete',
  ],
  ['an event', 'picked chosen', 'Cart.vue:2 price-tag.vue:5 complete'],
  [
    'a variable that is bound by its own name',
    'More.vue:netAmount zz',
    'More.vue:4 More.vue:11(netAmount="zz") complete',
  ],
  ['a shorthand in a template, but no text', 'More.vue:active zz', 'More.vue:4 More.vue:12(active: zz) complete'],
  ['a variable that a loop hides', 'More.vue:item zz', 'More.vue:4 More.vue:12 More.vue:12 More.vue:13?template'],
  ['a directive', 'More.vue:vFocus vBlur', 'More.vue:5 More.vue:12(v-blur) complete'],
  [
    'a directive that would be none',
    'More.vue:vFocus blur',
    'refused: More.vue:12 has it as a directive, which must be named like vFocus.',
  ],
  ['a variable in a style', 'More.vue:color zz', 'More.vue:6 More.vue:16 complete'],
  ["a template's ref", 'More.vue:field zz', 'More.vue:8 More.vue:14 complete'],
  [
    'an attribute in braces',
    'More.svelte:amount zz',
    'More.svelte:4 More.svelte:7(amount={zz}) More.svelte:9 complete',
  ],
  [
    'a class directive, and an expression in quotes',
    'More.svelte:open zz',
    'More.svelte:4 More.svelte:8(open={zz}) More.svelte:8 More.svelte:10 complete',
  ],
  ['a binding by its own name', 'More.svelte:value zz', 'More.svelte:4 More.svelte:8(value={zz}) complete'],
  ['an action', 'More.svelte:tip zz', 'More.svelte:5 More.svelte:8 complete'],
  ['an exported prop', 'Legacy.svelte:title zz', 'Legacy.svelte:3 Legacy.svelte:4 List.svelte:8 complete'],
  [
    'a store',
    'stores.ts:count zz',
    'Legacy.svelte:2 Legacy.svelte:6 Legacy.svelte:6 stores.ts:2 Old.vue:1?template Old.vue:6?unresolved Old.vue:7?unresolved',
  ],
  [
    'a name that a template declares',
    'More.svelte:amount label',
    'refused: More.svelte:9 uses that name for something else.',
  ],
  ['a prop of Astro', 'Props.amount zz', 'Card.astro:3 Card.astro:4(zz: amount) index.astro:6 complete'],
  ['a tag in MDX', 'Chart', 'Chart.tsx:1 chart.mdx:4 chart.mdx:13 complete'],
  ['a method of Angular', 'CartComponent.checkout zz', 'cart.component.html:2 cart.component.ts:10 complete'],
  ['a template in a decorator', 'Inline.hide zz', 'inline.ts:2 inline.ts:3 complete'],
  [
    'a component, which is named after its file',
    'Cart.vue:Cart',
    'refused: its name is that of Cart.vue. Move the file in your editor, which mends its imports, or with git mv.',
  ],
]);
