import { folderOf } from '../../../core/paths.ts';
import {
  DOUBLE_QUOTED,
  type Indirection,
  PLAIN_INDIRECTION,
  SINGLE_QUOTED,
  SLASH_COMMENTS,
  tokensOf,
} from '../indirection.ts';

export const goIndirection: Indirection = {
  ...PLAIN_INDIRECTION,
  tokens: tokensOf(`${SLASH_COMMENTS}|${SINGLE_QUOTED}`, '["`]', [DOUBLE_QUOTED, '`[^`]*`']),
  reflection: /\b(?:(?:Method|Field)ByName|Lookup|On|AssertCalled)\(\s*$/,
  computed: [/\b(?<called>MethodByName)\(\s*(?:"(?<prefix>\w*)"\s*\+|(?=\w))/g],
  // These comments hand a function to C or to another package.
  examples: (text) =>
    [...text.matchAll(/(?<=^\/\/(?:export|go:linkname) )\w+/gm)].map(({ 0: name, index }) => [
      index,
      index + name.length,
    ]),
  // The packages of the standard library look for these at run time, with no interface in the caller's code.
  implicit: /^(String|GoString|Error|Unwrap|Is|As|Format|LogValue|(Un)?[mM]arshal[A-Z]\w*|Gob(En|De)code)$/,
  conventional:
    /^(Read|Write|Close|Seek|Flush|ServeHTTP|RoundTrip|Len|Less|Swap|Push|Pop|Scan|Value|Set|Type|Timeout|Temporary)$/,
  entryPoint({ name, kind }, _, isOfTests) {
    if (kind !== 'Function') return undefined;
    if (name === 'main' || name === 'init') return name;
    return isOfTests && /^(Test|Benchmark|Example|Fuzz)/.test(name) ? 'test' : undefined;
  },
  loadsForTest: (file, test) => file.endsWith('.go') && test.endsWith('_test.go') && folderOf(file) === folderOf(test),
};
