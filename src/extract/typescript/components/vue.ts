import { once } from '../../../core/collections.ts';
import { type Converter, type Draft, load } from './draft.ts';
import { addNamesIn } from './paths.ts';

/** The part of @vue/language-core that is used here. Its own types need TypeScript 6 under the name `typescript`. */
interface Plugin {
  createVirtualCode(name: string, language: 'vue', snapshot: Snapshot, context: object): Root;
  typescript: { getServiceScript(root: Root): { code: { snapshot: Snapshot; mappings: Mapping[] } } };
}
interface Snapshot {
  getText(start: number, end: number): string;
  getLength(): number;
  getChangeRange(): undefined;
}
interface Root {
  ir: Record<'template' | 'script' | 'scriptSetup', Block | undefined>;
  vueSfc?: { errors: Error[] };
}
interface Block {
  lang: string;
  startTagEnd: number;
  endTagStart: number;
}
interface Mapping {
  sourceOffsets: number[];
  generatedOffsets: number[];
  lengths: number[];
  data: { semantic?: unknown; navigation?: unknown; __importCompletion?: boolean };
}

const READ_LANGUAGES = /^(html|[jt]sx?)$/;
const EMITS = /\/\*\* @type \{typeof (__VLS_\d+)\.'?$/;
const WITH_EVENTS =
  /\(await import\('vue'\)\)\.defineComponent\(\{\n(?:.*\n)?__typeEmits: .*__VLS_Emit\b[\s\S]*?\n\}\)(?=;)/;
/** These only keep a variable from being reported as unused. As statements that run, they would pass every edit on to the component's users. */
const IDLE = /^void (\[?__VLS_|\(\{\} as unknown as \[typeof |\/\*\* @type \{\[typeof ).*;$/gm;
/** The prop that a plain `v-model` sets, up to where its value starts. */
const MODEL = /(?<=\n)modelValue: \((__VLS_unwrap\(|__VLS_ctx\.)?$/;
const WITH_DEFAULTS = /\bwithDefaults(?=\(\s*defineProps<__VLS_Props>)/;
/** Vue's own type takes the props that have a default from the object of defaults, and so forgets where they are declared. */
const KEEPS_PROPS =
  '<P>(props: P, defaults: { [K in keyof __VLS_Props]?: __VLS_Props[K] | ((props: P) => __VLS_Props[K]) }) => P';
const GENERIC_RESULT = /(?<=^type __VLS_SetupResult = \{\n)/m;
const GENERIC_EVENTS = " & Pick<NonNullable<ReturnType<typeof __VLS_export>['__ctx']>, '__typeEmits'>";
const HELPERS = /^(\/\/\/ <reference types=.*\n)*/;

/** With the default options. Those of the project's tsconfig may name plugins, which would run. */
const plugin = once((): Plugin => {
  const { createVueLanguagePlugin, getDefaultCompilerOptions } = load('@vue/language-core');
  return createVueLanguagePlugin(
    load('typescript-6'),
    {},
    { ...getDefaultCompilerOptions(), resolveStyleClassNames: false },
  );
});

export const vue: Converter = {
  helpers: ['@vue/language-core/types/template-helpers.d.ts', '@vue/language-core/types/props-fallback.d.ts'],
  framework: ['vue', '@vue/runtime-dom'],
  convert(text, name, draft) {
    const snapshot = { getText: text.slice.bind(text), getLength: () => text.length, getChangeRange: () => undefined };
    const root = plugin().createVirtualCode(`/${name.replace(/\.\w+$/, '')}`, 'vue', snapshot, {});
    const { snapshot: script, mappings } = plugin().typescript.getServiceScript(root).code;
    draft.problem = root.vueSfc?.errors[0]?.message;
    const code = script.getText(0, script.getLength()).replace(IDLE, (line) => ' '.repeat(line.length));
    let done = HELPERS.exec(code)?.[0].length ?? 0;
    for (const { at, length, start, data } of piecesOf(mappings)) {
      const gap = code.slice(done, at);
      const emits = EMITS.exec(gap);
      draft.add(gap.slice(0, emits?.index));
      if (emits) addEvent(draft, text, start, emits[1] as string).add(emits[0]);
      const model = MODEL.exec(gap);
      const directive = model ? text.lastIndexOf('v-model', start) : -1;
      if (model && directive >= 0) draft.imply(draft.code.length - model[0].length, 'modelValue', directive);
      done = at + length;
      // Vue leaves `aria-label` as it is written, though that sets a prop `ariaLabel` too.
      if (data.semantic && gap.endsWith("\n'") && /^\w+-[\w-]+': /.test(code.slice(at, done + 3)))
        draft.copy(start, start + length, camelized(code.slice(at, done))).add("': undefined, '");
      if (data.__importCompletion && !data.semantic) {
        if (text[start - 1] === '<') addTag(draft, text, start, code);
      } else if (draft.code.endsWith('\nref: "') && isVariable(text, code.slice(at, done))) {
        // `ref="input"` fills the variable of that name.
        draft
          .add(`${code.slice(at, done)}", ...(`)
          .copy(start, start + length)
          .add(', {}), ref_key: "');
      } else if (data.semantic && !code.endsWith('__VLS_intrinsics.', at))
        draft.copy(start, start + length, code.slice(at, done));
      else if (data.navigation) draft.echo(start, code.slice(at, done));
      else draft.add(code.slice(at, done));
    }
    draft.add(code.slice(done));
    // A default export that is only a name would lead past the component.
    const borrowed = /(?<=^export default )__VLS_src/m.exec(draft.code);
    if (borrowed) draft.insert(borrowed.index, 'null ?? ');
    keepEvents(draft);
    const defaults = WITH_DEFAULTS.exec(draft.code);
    if (defaults) {
      draft.insert(defaults.index + defaults[0].length, ` as unknown as ${KEEPS_PROPS})`);
      // At the start of a statement, a parenthesis would continue the line before.
      const startsStatement = /[^=(\s]\s*\n\s*$/.test(draft.code.slice(0, defaults.index));
      draft.insert(defaults.index, startsStatement ? ';(' : '(');
    }
    // Pug and CoffeeScript need the project's own plugins.
    for (const block of [root.ir.template, root.ir.script, root.ir.scriptSetup])
      if (block && !READ_LANGUAGES.test(block.lang)) addNamesIn(draft, text, block.startTagEnd, block.endTagStart);
  },
};

/** Vue's own type for a component keeps the names of its events, but not where they are declared. */
function keepEvents(draft: Draft): void {
  const definition = WITH_EVENTS.exec(draft.code);
  if (definition) {
    draft.insert(definition.index + definition[0].length, ', {} as { __typeEmits?: __VLS_Emit })');
    draft.insert(definition.index, 'Object.assign(');
  }
  const result = draft.code.includes('type __VLS_Emit = ') && GENERIC_RESULT.exec(draft.code);
  const exported = /(?<=^export default \{\} as typeof __VLS_export);/m.exec(draft.code);
  if (result && exported) {
    draft.insert(exported.index, GENERIC_EVENTS);
    draft.insert(result.index, '__typeEmits?: __VLS_Emit;\n');
  }
}

function piecesOf(mappings: Mapping[]): { at: number; length: number; start: number; data: Mapping['data'] }[] {
  return mappings
    .flatMap(({ sourceOffsets, generatedOffsets, lengths, data }) =>
      lengths.map((length, each) => ({
        at: generatedOffsets[each] ?? 0,
        length,
        start: sourceOffsets[each] ?? 0,
        data,
      })),
    )
    .filter(({ length }) => length > 0)
    .sort((a, b) => a.at - b.at);
}

/** Vue looks up a tag that is no import of a `.vue` file by types alone, so this names what it finds. */
function addTag(draft: Draft, text: string, start: number, code: string): void {
  const tag = /^[\w$-]+/.exec(text.slice(start, start + 200))?.[0] ?? '';
  const camel = camelized(tag);
  const spellings = [camel.charAt(0).toUpperCase() + camel.slice(1), camel];
  const end = start + tag.length;
  const variable = spellings.find((each) => code.includes(`\n${each}: typeof ${each};`));
  const registered = /const __VLS_componentsOption = \{[^}]*/.exec(code)?.[0].match(/[\w$-]+/g) ?? ([] as string[]);
  const key = [...spellings, tag].find((each) => registered.includes(each)) ?? (spellings[0] as string);
  if (variable) draft.copy(start, end, variable);
  else if (key.includes('-')) draft.add("__VLS_components['").copy(start, end).add("']");
  else draft.add('__VLS_components.').copy(start, end, key);
}

/** Vue ties `@picked` to the event that `defineEmits` declares only in a comment, so this makes it a key of that type. */
function addEvent(draft: Draft, text: string, start: number, emits: string): Draft {
  const event = /^[\w$:-]+/.exec(text.slice(start, start + 200))?.[0] ?? '';
  draft.add(`...(${emits} = {`);
  for (const key of new Set([event, camelized(event)]))
    draft
      .add("'")
      .copy(start, start + event.length, key)
      .add("': 0,");
  return draft.add('}, {}),');
}

function isVariable(text: string, name: string): boolean {
  return /^\w+$/.test(name) && new RegExp(`\\b(const|let)\\s+${name}\\b`).test(text);
}

function camelized(name: string): string {
  return name.replace(/-+(\w?)/g, (_, first: string) => first.toUpperCase());
}
