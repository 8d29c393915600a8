import type { GraphNode } from '../../../core/graph/model.ts';
import { DOUBLE_QUOTED, type Indirection, SINGLE_QUOTED, tokensOf } from '../indirection.ts';

const COMMENTS = String.raw`(?:\/\/|#(?!\[))(?:[^?\n]|\?(?!>))*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))`;
/** What a page shows outside its code, and a heredoc. Both may have a stray quote. */
const PROSE = String.raw`(?:\?>|^(?!<\?))[\s\S]*?(?:<\?|$(?![\s\S]))|<<<[ \t]*["']?(?<label>\w+)["']?\r?\n[\s\S]*?(?:\n[ \t]*\k<label>\b|$(?![\s\S]))`;
const MULTILINE = [DOUBLE_QUOTED, SINGLE_QUOTED].map((string) => string.replaceAll(String.raw`\r\n`, ''));
const SELF = String.raw`(?<self>\$this|\bself|\bstatic)`;
/** A name that is put together at run time, with the fixed text that it starts with. */
const STARTED = String.raw`["'](?<prefix>\w+)(?:["']\s*\.|[{$])`;
const ACCESSOR = /^(?:get|set|is|has)([A-Z]\w*?)(?:Attribute)?$|^scope([A-Z]\w*)$/;
/** The signature of a method that is hidden or static, needs an argument, or gives no object. */
const NO_RELATION =
  /\b(?:private|static)\s|\([^,=]*\$\w+\s*[,)]|\)\s*:\s*\??(?:void|never|bool|int|float|string|array|self|static)$/;

export const phpIndirection: Indirection = {
  tokens: tokensOf(`${COMMENTS}|${PROSE}`, `["']`, MULTILINE),
  reflection:
    /(?:\b(?:(?:method|property)_exists|Reflection(?:Method|Property))\([^,()]+,|\b(?:function_exists|is_callable|call_user_func\w*|array_map|\w+_(?:handler|function|register)|fromCallable|(?:get|has)(?:Method|Property)|method|should\w*Receive|expects|allows)\(|(?:\[|array\()\s*(?:\$\w+|[\w\\]+::class|__CLASS__)\s*,|\b(?:array_(?:filter|walk|reduce)|u[ak]?sort|preg_replace_callback)\([^,()]+,)\s*$/,
  computed: [
    new RegExp(
      String.raw`(?:${SELF}|(?<=[\w)\]\s]))(?:\??->(?:\$\w+|\{\s*(?:${STARTED})?[^{}\n]{0,200}\})(?![\w}])|::(?:\$\w+|\{[^{}\n]{0,200}\})(?=\())(?<called>\()?`,
      'g',
    ),
    new RegExp(
      String.raw`(?:\[|\barray\(|\bmethod_exists\()\s*${SELF}(?:::class)?\s*,\s*(?<called>${STARTED}|\$\w+\s*[\])])`,
      'g',
    ),
    new RegExp(
      String.raw`\b(?:call_user_func\w*|is_callable)\(\s*(?:\[|array\()\s*\$(?!this\b)[\w>-]+\s*,\s*(?<called>${STARTED}|\$)`,
      'g',
    ),
    /\b(?<module>new)\s+[$(]/g,
  ],
  modulePath: (name) => name,
  findsByString: true,
  spellings,
  magic: {
    bases: /^Model$/,
    namesOf: eloquentNamesOf,
    unnamed:
      /\bfunction\s+(?:[gs]et\w+Attribute\(|\w+\(\)\s*:\s*[\w\\]*\b(?:Attribute|Relation|(?:Has(?:One|Many)|BelongsTo|Morph(?:One|Many|To))\w*)\b)|\$this\s*->(?:has(?:One|Many)|belongsTo|morph(?:One|Many|To|edBy))\w*\(/,
  },
  statics: {
    onClass: /(?<![\w\\$>:])(?!(?:self|static|parent)::)(?<name>[\w\\]*?(?<last>\w+))::$/i,
    onObject: /->\s*$/,
    member: /^\w+::(?!class\b)/i,
    makesItself: /\bnew\s+(?:self|static)\b|\b(?:self|static)::class\b|__CLASS__|\bget_(?:called_)?class\b/i,
    forwarders: /^(?:__call|__callStatic|getFacadeAccessor)$/i,
    aliaser: 'class_alias',
    isOfLibrary,
  },
  hasTraits: true,
  implicit: /^__(?!construct$)[a-z]\w*$/i,
  // Serializers, forms and Eloquent find these by a property's name. Laravel calls the others on plain classes.
  conventional: /^((get|set|is|has|add|remove|scope|boot|initialize)[A-Z]|(handle|boot|rules|authorize|failed)$)/,
  isFoundByPlace: ({ file, kind }) =>
    kind !== 'Property' &&
    /(^|\/)(database\/(migrations|seeders|factories)|migrations|app\/(Policies|Listeners|Observers|Console\/Commands|Livewire|View\/Components))\//.test(
      file ?? '',
    ),
  decorator: /(?:#\[|(?<=#\[[^()\]]{0,200}|\)\s*),)\s*([\w\\]+)/g,
  inertDecorators:
    /(^|\\)(Override|Deprecated|ReturnTypeWillChange|AllowDynamicProperties|SensitiveParameter|NoDiscard|Attribute|Pure|Immutable|ArrayShape|Covers\w+|Uses\w+|Group|Requires\w+)$/,
  // PHP's own declare all that they call.
  plainBases:
    /^(\w*(Exception|Error|Iterator|Interface)|Throwable|Stringable|Countable|Traversable|IteratorAggregate|ArrayAccess|ArrayObject|(Json)?Serializable|stdClass|Spl\w+)$/,
  entryPoint({ kind, name, doc = '', signature = '' }, decorators, isOfTests) {
    const isNamed = /^(test|(setUp|tearDown)(BeforeClass|AfterClass)?$)/.test(name) && !/\bprivate\b/.test(signature);
    const isMarked =
      /@(test|before(Class)?|after(Class)?)\b/.test(doc) ||
      decorators.some((each) => /(^|\\)(Test|(Before|After)(Class)?|P(re|ost)Condition)$/.test(each));
    return kind === 'Method' && isOfTests && (isNamed || isMarked) ? 'test' : undefined;
  },
  unseenByTests: /\.(twig|blade\.php)$/,
};

/** Twig's `order.total` reads `$total`, or calls `getTotal()`. Blade's `$order->net_total` may call `getNetTotalAttribute()`. */
function spellings(node: GraphNode): string[] {
  const { kind, name, signature = '' } = node;
  const [, read, scope = read] = (kind === 'Method' && ACCESSOR.exec(name)) || [];
  const others = kind === 'Method' && /Attribute\b/.test(signature) ? eloquentNamesOf(node).names : [];
  return [
    ...new Set([name, ...(scope ? [uncapitalized(scope)] : []), ...others].map((each) => each.replace(/^\$/, ''))),
  ];
}

/** Eloquent runs a scope for a call of the rest of its name, and an accessor, a mutator or a relation for a property. */
function eloquentNamesOf({ name, signature = '' }: GraphNode): { names: string[]; needsBase: boolean } {
  const [, scope, attribute] = /^scope([A-Z]\w*)$|^[gs]et([A-Z]\w*)Attribute$/.exec(name) ?? [];
  const propertiesFor = (word: string): string[] =>
    [uncapitalized(word), word, word.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()].map((each) => `$${each}`);
  if (scope) return { names: [uncapitalized(scope), scope], needsBase: false };
  if (attribute) return { names: propertiesFor(attribute), needsBase: false };
  if (/\)\s*:\s*[\w\\]*\bAttribute$/.test(signature)) return { names: propertiesFor(name), needsBase: true };
  return { names: NO_RELATION.test(signature) ? [] : [`$${name}`], needsBase: true };
}

/** A name with no namespace may be one of Laravel's aliases, and `Facades\` makes a facade of any class. */
function isOfLibrary(name: string, text: string): boolean {
  const imported = name.includes('\\')
    ? name
    : new RegExp(String.raw`\buse\s+([\w\\]+)(?:\\${name}|\\\w+\s+as\s+${name})\s*;`).exec(text)?.[1]?.concat('\\');
  return imported !== undefined && /^\\?(?!Facades\\)\w+\\/.test(imported);
}

function uncapitalized(word: string): string {
  return word.charAt(0).toLowerCase() + word.slice(1);
}
