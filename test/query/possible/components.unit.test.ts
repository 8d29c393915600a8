import { describe } from 'vitest';
import { project } from './support.ts';

describe('components', () => {
  project(
    undefined,
    {
      'tsconfig.json': { compilerOptions: { strict: true, allowJs: true, lib: ['es2020'] } },
      'Child.vue': `<script setup lang="ts">
        const props = withDefaults(defineProps<{ size?: number; rows?: string[]; ariaLabel?: string }>(), {
          size: 1,
          rows: () => [],
        });
        const emit = defineEmits<{ (event: 'itemPicked' | 'closed'): void }>();
        const twice = () => props.size * props.rows.length;
        function reset() { emit('itemPicked'); }
        function focusInput() {}
        function scroll() {}
        function hidden() {}
        defineExpose({ reset, focus: focusInput, scroll });
        </script>
        <template>{{ size }}</template>`,
      'Picker.vue': `<script setup lang="ts" generic="T">
        withDefaults(defineProps<{ items?: T[] }>(), { items: () => [] })
        defineEmits<{ search: [text: string] }>();
        </script>
        <template><a @click="$emit('search', '')" /></template>`,
      'Parent.vue': `<script setup lang="ts">
        import { ref } from 'vue';
        import Child from './Child.vue';
        import Picker from './Picker.vue';
        const [loose, typed] = [ref<any>(), ref<{ scroll(): void }>()];
        loose.value.reset(loose.value.hidden());
        loose.value.focus();
        typed.value?.scroll();
        </script>
        <template><Child :size="2" aria-label="x"
          @item-picked="loose = 1" />
        <Picker :items="[1]" @search="loose = 1" />
        <Renamed :glob-size="1" /><Other :tone="1" /></template>`,
      'props.ts': 'export interface BagProps { tone?: string }',
      'Bag.vue': `<script setup lang="ts">import type { BagProps } from './props';
        withDefaults(defineProps<BagProps>(), { tone: 'a' });</script>`,
      'Spread.vue': `<script setup>import Bag from './Bag.vue';</script>
        <template><Bag v-bind="$attrs" /></template>`,
      'Rune.svelte': '<script>let { depth = 0 } = $props();</script>',
      'Runes.svelte': "<script>import Rune from './Rune.svelte'; const all = {};</script><Rune {...all} />",
      'Tree.vue': `<script setup>const given = defineProps({ level: Number });</script>
        <template><Tree v-bind="$attrs" /></template>`,
      'Glob.vue': '<script setup lang="ts">defineProps<{ globSize: number }>();</script>',
      'main.ts':
        "import { createApp } from 'vue'; import Glob from './Glob.vue';\ncreateApp({}).component('Renamed', Glob);",
      'Modal.svelte': `<script>
        export let open = false;
        let klass = ''; export { klass as class };
        export function show() {}
        </script>`,
      'Page.svelte': `<script>import Modal from './Modal.svelte'; let modal; const all = {};
        function go() { modal.show(); }</script>
        <Modal bind:this={modal} class="x" />
        <Modal on:close={() => { go(); }} {...all} />`,
    },
    [
      [
        'a prop with a default is one declaration',
        'usages Child.size',
        'Child.vue:14 Child.vue:3 Child.vue:7 Parent.vue:10 complete',
      ],
      ['so is one whose default is a function', 'usages Child.rows', 'Child.vue:4 Child.vue:7 complete'],
      ['and one of a generic component', 'usages Picker.items', 'Parent.vue:12 Picker.vue:2 complete'],
      ['an attribute of ARIA sets a prop', 'usages Child.ariaLabel', 'Parent.vue:10 complete'],
      ["a generic component's event", 'usages Picker.search', 'Parent.vue:12 Picker.vue:5 complete'],
      ['an event in a call signature', 'usages Child.itemPicked', 'Child.vue:8 Parent.vue:11?template'],
      ['one that nothing listens to', 'usages Child.closed', 'complete'],
      ['an exposed function, on a value without a type', 'reset', 'Child.vue:12 Parent.vue:6?unresolved'],
      ['under another name', 'focusInput', 'Child.vue:12 Parent.vue:7?held'],
      ["on a type of the parent's own", 'Child.vue:scroll', 'Child.vue:12 Parent.vue:8?held'],
      ['no parent reaches what is not exposed', 'Child.vue:hidden', 'complete'],
      ["a Svelte component's export", 'Modal.svelte:show', 'Page.svelte:2?unresolved'],
      ['a spread may set any prop', 'usages BagProps.tone', 'Bag.vue:2 Spread.vue:2?template'],
      ['one that is declared by a value', 'usages given.level', 'Tree.vue:2?template'],
      ['one that `$props` gives', 'usages Rune.svelte:depth', 'Rune.svelte:1 Runes.svelte:1?template'],
      ['in Svelte too', 'usages Modal.svelte:open', 'Page.svelte:4?template'],
      ['a prop that is exported under another name', 'usages klass', 'Page.svelte:3 Page.svelte:4?template'],
      ['a component that is registered under another name', 'Glob.vue:Glob', 'main.ts:2 Parent.vue:13?template'],
      ['its prop', 'usages Glob.globSize', 'Parent.vue:13?template'],
    ],
  );
});

describe('what Vue matches by name', () => {
  project(
    undefined,
    {
      'Inner.vue': '<script setup lang="ts">defineProps<{ tone?: string; idle?: string }>();</script>',
      'Wrapper.vue': `<script setup>import Inner from './Inner.vue';</script><template><!-- root --> <Inner /></template>`,
      'Page.vue': `<script setup>import Wrapper from './Wrapper.vue';</script>\n<template><p><Wrapper tone="a" /></p></template>`,
      'Options.vue': '<script>\nexport default { props: { size: Number },\nwatch: { size() {} } };\n</script>',
    },
    [
      ['an attribute that falls through', 'usages Inner.tone', 'Page.vue:2?template'],
      ['a prop that none names', 'usages Inner.idle', 'complete'],
      ['a watcher', 'usages Options.props.size', 'Options.vue:3?string'],
    ],
  );
});

describe("Nuxt's names", () => {
  project(
    undefined,
    {
      'package.json': { dependencies: { nuxt: '^4' } },
      'nuxt.config.ts': 'export default {};',
      'app/layouts/admin.vue': '<template><slot /></template>',
      'app/layouts/default.vue': '<template><slot /></template>',
      'app/middleware/signedIn.ts': 'export default () => {};',
      'app/components/base/Dyn.vue': '<template><b /></template>',
      'app/components/Hi.client.vue': '<template><b /></template>',
      'app/components/Hi.server.vue': '<template><b /></template>',
      'app/pages/index.vue': `<script setup>
        definePageMeta({ layout: 'admin',
          middleware: ['other', 'signed-in'] });
        const shown = resolveComponent('BaseDyn'), role = 'admin';
        </script>
        <template><Hi /></template>`,
    },
    [
      ['a layout', 'Admin', 'app/layouts/admin.vue:1?convention app/pages/index.vue:2?string'],
      ['the default layout', 'app/layouts/default.vue:Default', 'app/layouts/default.vue:1?convention'],
      [
        'middleware',
        'app/middleware/signedIn.ts:default',
        'app/middleware/signedIn.ts:1?convention app/pages/index.vue:3?string',
      ],
      ['a component in a string', 'Dyn', 'app/pages/index.vue:4?string'],
      ["the server's half of a component", 'HiServer', 'app/pages/index.vue:6?twin'],
    ],
  );
});
