import { type Indirection, PLAIN_INDIRECTION, SLASH_COMMENTS, tokensOf } from '../indirection.ts';

const CHARACTER = String.raw`'(?:\\.|[^\\'])'`;
const STRINGS = [String.raw`(?<=r#)"[\s\S]*?(?:"#|$(?![\s\S]))`, String.raw`"[^"\\]*(?:\\[\s\S][^"\\]*)*"`];

export const rustIndirection: Indirection = {
  ...PLAIN_INDIRECTION,
  tokens: tokensOf(`${SLASH_COMMENTS}|${CHARACTER}`, '"', STRINGS),
  // The attributes of serde and its like name functions in strings.
  reflection: /[(,]\s*(?:default|with|getter|from|try_from|into|custom|function|\w+_(?:with|if|fn|parser))\s*=\s*$/,
  examples: doctests,
  decorator: /#\[([\w:]+)/g,
  inertDecorators:
    /^(inline|cfg|cfg_attr|allow|warn|deny|forbid|expect|must_use|doc|derive|deprecated|cold|track_caller|repr|non_exhaustive|default|macro_export|macro_use|serde|error|should_panic|ignore|target_feature|(\w+::)?(instrument|async_trait)|(rustfmt|clippy)::\w+)$/,
  // The indexer sees one set of features, and gives no symbol to what is outside it.
  twins: {
    keysOf: ({ kind, symbol }) => (symbol ? [] : [kind]),
    keysOfOther: ({ kind, file, symbol }) => (file !== null && symbol !== undefined ? [kind] : []),
  },
  expandsItems: true,
  loadsForTest: (_, test) => test.endsWith('.rs'),
  // A trait of a library declares all that it calls.
  plainBases: /./,
  entryPoint: ({ name, kind }, decorators) =>
    decorators.some((each) => /(^|::)(test|bench|rstest)$/.test(each))
      ? 'test'
      : name === 'main' && kind === 'Function'
        ? 'main'
        : undefined,
};

/** The lines of the examples in doc comments, which `cargo test` compiles. */
function doctests(text: string): [number, number][] {
  const lines: [number, number][] = [];
  let fence: 'none' | 'rust' | 'other' = 'none';
  for (const { 0: line, index } of text.matchAll(/(?<=^[ \t]{0,40}\/\/[/!]).*/gm)) {
    const [, tags] = /^\s*```(.*)/.exec(line) ?? [];
    if (tags === undefined) {
      // A line that starts with `#` is hidden from readers, and still compiled.
      if (fence === 'rust') lines.push([index + (/^\s*#\s/.exec(line)?.[0].length ?? 0), index + line.length]);
    } else if (fence !== 'none') fence = 'none';
    else fence = /^(rust|no_run|should_panic|edition\d+|[,\s])*$/.test(tags) ? 'rust' : 'other';
  }
  return lines;
}
