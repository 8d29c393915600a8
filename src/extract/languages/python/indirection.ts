import type { GraphNode } from '../../../core/graph/model.ts';
import { folderOf, liesIn } from '../../../core/paths.ts';
import { DOUBLE_QUOTED, type Indirection, SINGLE_QUOTED, tokensOf } from '../indirection.ts';

const TRIPLE_QUOTED = ['"""', "'''"].map((quote) => String.raw`${quote}[\s\S]*?(?:(?<!\\)${quote}|$(?![\s\S]))`);
/** A name that is put together at run time, with the fixed text that it starts with. */
const COMPUTED_NAME = String.raw`(?:f?["'](?<prefix>[\w.]*)(?:[{%]|["']\s*\+)|(?!f?["'])(?=\w))`;
const REST_OF_CALL = String.raw`(?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)(?<called>\()?`;
/** A file and an fqn that Alembic, Django, pytest, Sphinx or a server looks for. */
const FOUND_BY_PLACE = new RegExp(
  [
    String.raw`(migrations|versions)/\S+ \S+\.(upgrade|downgrade|(down_)?revision|branch_labels|depends_on|Migration)$`,
    String.raw`management/commands/\S+ \S+\.Command$`,
    String.raw`\bsettings(/\w+)?\.py \S+\.[A-Z][A-Z_]+$`,
    String.raw`\bapps\.py \S+Config$`,
    String.raw`\b(conf|fabfile|dodo)\.py `,
    String.raw`\.(urlpatterns|app_name|handler\d{3}|application|lambda_handler|pytestmark|pytest_plugins|collect_ignore|(Meta|Config)(\.\w+)?)$`,
  ].join('|'),
);

export const pythonIndirection: Indirection = {
  tokens: tokensOf('#.*', `"""|'''|["']`, [...TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED]),
  reflection:
    /(?:\b(?:(?:get|has|set|del)attr|patch\.object|spy)\(\s*[\w.()]+,\s*|\b(?:methodcaller|attrgetter|getfixturevalue|lazy_fixture|usefixtures|validator|field_validator)\((?:\s*["']\w+["'],)*\s*|(?:globals\(\)|locals\(\)|__dict__)\[)$/,
  computed: [
    new RegExp(
      String.raw`(?<![\w.]|def )getattr\(\s*(?:(?<self>self|cls)|[\w.]+(?:\([\w.]*\))?),\s*${COMPUTED_NAME}(?:${REST_OF_CALL})?`,
      'g',
    ),
    new RegExp(String.raw`\b(?<module>import_module|__import__|import_string)\(\s*${COMPUTED_NAME}`, 'g'),
    new RegExp(String.raw`\b(?<self>globals)\(\)(?:\[|\.get\()${COMPUTED_NAME}`, 'g'),
  ],
  modulePath: (name) => name.replace(/^\.+/, '').replaceAll('.', '/'),
  callers: /\.(ipynb|pyx|pxd|pyw)$/,
  findsByString: true,
  implicit: /^(__(?!init__)\w+__|_\w*[a-z]_)$/,
  implicitInModule: /^__(getattr|dir)__$/,
  conventional:
    /^(read|readline|readinto|write|writelines|flush|close|fileno|isatty|seek|tell|keys|items|values|get|send|throw|find_spec|exec_module|filter|format|default)$/,
  isFoundByPlace: ({ file, fqn }) => FOUND_BY_PLACE.test(`${file} ${fqn}`),
  decorator: /^[ \t]*@([\w.]+)/gm,
  inertDecorators:
    /(^|\.)((cached_)?property|[gs]etter|deleter|(static|class|abstract)method|abstract\w+|overload|override|final|wraps|(lru_)?cache|(async)?contextmanager|dataclass|define|frozen|total_ordering|deprecated|no_type_check|runtime_checkable|unique|singledispatch(method)?|patch(\.\w+)?|skip\w*|mark\.\w+)$/,
  followedDecorators: /^(pytest(_asyncio)?\.)?(yield_)?fixture$/,
  plainBases:
    /^(object|ABC|Generic|Protocol|NamedTuple|TypedDict|\w*(Enum|Flag|Error|Exception|Warning)|str|int|float|tuple|list|dict|set)$/,
  entryPoint: ({ name, kind }, _, isOfTests) =>
    isOfTests && kind !== 'Class' && /^(test|(set[uU]p|tear[dD]own)(_?(Class|Module|[a-z]+))?$|pytest_)/.test(name)
      ? 'test'
      : undefined,
  // A package's stub can declare what one of its modules defines.
  twins: {
    keysOf: (node) => [stubKeyOf(node)],
    keysOfOther: (other) => (other.file?.endsWith('.pyi') ? [stubKeyOf(other)] : []),
    fits: (node, other) =>
      liesIn(node.file as string, folderOf(other.file as string).replace(/^(typings|stubs)(\/|$)|-stubs$/, '')),
  },
  barrel: /(^|\/)__init__\.py$/,
  isDuckTyped: true,
  isRunnerHook: ({ name, file }) => name.startsWith('pytest_') && !/(^|\/)test_[^/]*$|_test\.py$/.test(file as string),
  loadsForTest: (file, test) =>
    /(^|\/)conftest\.py$/.test(file) && test.endsWith('.py') && liesIn(test, folderOf(file)),
};

/** A stub is of the same kind, and a method's is in a class of the same name. */
function stubKeyOf({ kind, fqn }: GraphNode): string {
  return kind === 'Method' ? `${kind} ${fqn.split('.').at(-2)}` : kind;
}
