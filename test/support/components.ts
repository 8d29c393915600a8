/** A small application in each kind of component, around one library. No package is installed. */
export const LIBRARY = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es2020'], paths: { '@/*': ['./*'] } } },
  'shop.ts': `export interface Item { label: string; cost(): number }
export function euros(amount: number) { return amount + ' EUR'; }
export function stock(): Item[] { return []; }
export const featured: Item | undefined = stock()[0];
export enum Size { Big }`,
};

export const VUE = {
  'price-tag.vue': `<script setup lang="ts">
import { euros } from './shop';
/** What it shows. */
defineProps<{ netAmount: number }>();
defineEmits<{ picked: [id: number] }>();
</script>
<template><b>{{ euros(netAmount) }}</b></template>`,
  'Cart.vue': `<template>
  <PriceTag v-for="item in stock()" :net-amount="item.cost()" @picked="pick">é😀 {{ item.label }}</PriceTag>
  <price-tag :netAmount="total" v-if="featured" @click="total = featured.cost()" />
  <Badge :size="shop.Size.Big" /><NotKnown /><Cart v-if="open" /><Split ref="child" />
</template>
<script setup lang="ts">
import { ref } from 'vue';
import PriceTag from '@/price-tag.vue';
import { Badge } from './barrel';
import * as shop from './shop';
import { featured, stock } from './shop';
import Split from './Split.vue';
const child = ref();
const total = ref(0);
const open = ref(stock()[0]);
function pick() { total.value++; }
</script>`,
  'components.d.ts': `export {};
declare module 'vue' {
  interface GlobalComponents { Old: (typeof import('./Old.vue'))['default'] }
  interface ComponentCustomProperties { euros: typeof import('./shop').euros }
}`,
  'home/index.vue': '<template><old />{{ euros(1) }}</template>',
  'Split.vue': '<script src="./split.js"></script><template>{{ shout() }}</template>',
  'split.js': 'export default { methods: { shout() {} } };',
  'barrel.ts': "import Badge from './Badge.vue';\nexport { Badge };",
  'Badge.vue': `<script lang="ts">
export const KINDS = ['new'];
</script>
<script setup lang="ts" generic="T extends Array<string>">
const props = defineProps({ size: Number });
const twice = (props.size ?? 0) * 2;
</script>
<template>{{ twice }} {{ size }}</template>`,
  'Old.vue': `<template><badge :size="count" @click="save()" /></template>
<script>
import Badge from './Badge';
export default {
  components: { Badge },
  data() { return { count: 1 }; },
  methods: { save() { this.count++; } },
};
</script>`,
};

export const SVELTE = {
  'Price.svelte': `<script lang="ts">
  import { euros } from './shop';
  let { amount }: { amount: number } = $props();
  const text = $derived(euros(amount));
</script>
<b>{text}</b>`,
  'Price.svelte.ts': 'export function beside() {}',
  'Legacy.svelte': `<script>
  import { count } from './stores';
  export let title = '';
  $: loud = title.toUpperCase();
</script>
<h1 on:click={() => $count++}>{loud} {$count}</h1>`,
  'stores.ts': "import { writable } from 'svelte/store';\nexport const count = writable(0);",
  'List.svelte': `<script lang="ts">
  import Legacy from './Legacy.svelte';
  import Price from './Price.svelte';
  import { beside } from './Price.svelte.js';
  import { stock } from './shop';
  let name = $state('');
</script>
<Legacy title="é😀" />
{#each stock() as item}<Price amount={item.cost()}></Price>{@render row(item.label)}{/each}
{#snippet row(label: string)}<input bind:value={name} onclick={() => beside()} />{label}{/snippet}`,
};

export const ASTRO = {
  'Card.astro': `---
import { euros } from './shop';
interface Props { amount: number }
const { amount } = Astro.props;
---
<p>é😀 {euros(amount)}</p>`,
  'index.astro': `---
import Card from './Card.astro';
import { stock } from './shop';
const items = stock();
---
{items.map((item) => <Card amount={item.cost()} />)}
<script>
  import { euros } from './shop';
  const items = [euros(1)];
</script>`,
};

export const MDX = {
  'Chart.tsx': 'export function Chart(props: { bars: number }) { return props.bars; }',
  'chart.mdx': `---
title: "{euros()}"
---
import { Chart } from './Chart';
import * as shop from './shop';

It's \`{shop.euros(1)}\` for {shop.stock().map((item) => \`as euros \${item.label}\`)}.

\`\`\`js
import { euros } from './shop';
\`\`\`

<Chart bars={shop.featured.cost()} />`,
};

export const ANGULAR = {
  'package.json': '{ "dependencies": { "@angular/core": "*" } }',
  'angular.json': '{}',
  'menu.ts': 'export class Menu { close() {} }',
  'menu.html': '<a (click)="close()"></a>',
  'cart.component.ts': `import { Component } from '@angular/core';
import { featured, stock } from './shop';
@Component({ templateUrl: './cart.component.html', host: { '(keydown)': 'onKey($event)', class: 'rows' } })
export class CartComponent {
  protected rows = stock();
  best = featured;
  isOpen = false;
  row = 1;
  money() {}
  checkout() {}
  onKey() {}
}`,
  'cart.component.html': `<!-- {{ money() }} -->
<button (click)="checkout(); isOpen = true" [disabled]="best?.cost() > 1">Don't call onKey()</button>
@for (row of rows; track row) { {{ row.label | money }} }`,
  'inline.ts': `import { Component } from '@angular/core';
@Component({ template: \`<a *ngIf="isShown" (click)="hide()">hide</a>\` })
export class Inline { isShown = true; hide() {} }`,
};
