import type { GraphNode } from '../../core/graph/model.ts';
import { isFoundByPattern } from '../../extract/languages/csharp/patterns.ts';
import { languageNameOf } from '../../workspace/files/kinds.ts';

/** What keeps a language's code in use though nothing refers to it. `Indirection` has the ways in which it can run. */
export interface Conventions {
  /** Whether a file takes part only if it is imported or run. Otherwise a compiler takes them all. */
  loadsFiles?: boolean;
  /** The files that are loaded without an import. */
  loaded?: RegExp;
  /** Those of them from which a tool takes what they export. */
  open?: RegExp;
  /** The files that describe code which lies elsewhere. */
  ambient?: RegExp;
  /** Whether a declaration is needed wherever its file or its type is. */
  isNeeded?(node: GraphNode): boolean;
  /** Code that can reach every declaration of its own file, without their names. */
  reflects?: RegExp;
  /** The functions that make a value and do nothing else. */
  pure?: RegExp;
  /** Those of them that call a function which they are given at once. */
  eager?: RegExp;
  /** Code that changes or checks something, though all that it calls is pure. */
  acts?: RegExp;
  /** Whether a library can learn of a class from its being declared, unless it extends one of these. */
  inertBases?: RegExp;
  /** Whether a value can be of any class that has the members, with no type to say so. */
  isUntyped?: boolean;
  /** Whether an object fits any type of which it has the members. */
  isStructural?: boolean;
  /** Whether no manifest says what a package offers, so that all is offered unless the project is a program. */
  offersAll?: boolean;
}

const CONVENTIONS: Record<string, Conventions> = {
  TypeScript: {
    loadsFiles: true,
    isStructural: true,
    open: new RegExp(
      [
        // Where a program or a package starts.
        String.raw`(^|/)(main|app|server|client|cli|worker|sw|service-?worker|background|content|preload|extension|handler|lambda|mod|setup|polyfills?|instrumentation-\w+|mdx-components|sidebars|entry[\w.-]*)\.[cm]?[jt]sx?$|^((packages|apps|libs)/[^/]+/)?((src|lib)/)?index\.\w+$`,
        // A tool's settings, and a variant for one platform or environment.
        String.raw`(rc|file|conf|config|setup|workspace|preset)\.[cm]?[jt]s$|(^|/)[\w-]+\.(config|conf)\.|\.(ios|android|native|web|browser|node|worker|server|client|prod|production|dev|development|staging|story|stories|bench|cy|e2e|test-d)\.\w+$|\.(mdx|html)$`,
        '(^|/)(pages|routes|layouts|middleware|plugins|theme|functions|workers|commands|locales|i18n|boot|initializers|seeders|cypress)/|^(src/)?(api|server|config|params|convex|subscribers|jobs)/|^src/hooks\\.|(^|/)_layout\\.',
      ].join('|'),
    ),
    ambient: /\.d(\.\w+)?\.[cm]?ts$/,
    isNeeded: ({ name, signature = '', kind, detail }) =>
      /^(export )?declare\b/.test(signature) ||
      detail === 'namespace' ||
      // What is named so is most often an assertion about types.
      ((kind === 'Interface' || kind === 'Const') && name.startsWith('_')),
    reflects: /(?<![.\w$])eval\(/,
    pure: /^(Map|Set|Weak(Map|Set)|RegExp|Symbol(\.for)?|([A-Z]\w*)?Error|Date|URL|Number|String|BigInt|Boolean|parse(Int|Float)|([A-Z]\w*)?Array(\.(from|of|isArray))?|JSON\.stringify|Object\.(freeze|keys|values|entries|fromEntries|create)|(Math|Intl|path|z|yup|Yup|Joi|Type)\.(?!parse|assert|attempt|config|set[A-Z]|add)[\w.]+|(React\.)?(memo|forwardRef|createContext|lazy)|styled(\.\w+)?|css|gql|keyframes|defineComponent|ref|reactive|computed|atom|\.(map|filter|join|concat|split|slice|reduce|trim|replace|includes|to[A-Z]\w+|optional|nullable|required|min|max|default|extend|pick|omit|partial|array))$/,
    eager: /(\.(map|filter|reduce|replace|toSorted)|Array\.from|JSON\.stringify)$/,
    // A function that is given by its name, or an object that is frozen where it is.
    acts: /(\.(map|filter|reduce|toSorted)\(|(\.replace|Array\.from)\([^;]{0,300},)\s*(?!(Number|String|Boolean)\b)[A-Za-z_$][\w$.]*\s*[,)]|\bObject\.freeze\(\s*[\w$]/,
  },
  Python: {
    loadsFiles: true,
    loaded: /(^|\/)(__init__|models|views)\.py$/,
    open: /(^|\/)(__main__|main|app|index|handler|lambda_function|manage|setup|conftest|\w+file|\w*(conf|config|settings)|(site|user)customize|[aw]sgi|admin|apps|urls|tasks|signals|checks|formats|\w+_(hooks|indexes|plugins?))\.py$|(^|\/)(settings|templatetags|commands|plugins|dags|pages|spiders|api)\//,
    ambient: /\.pyi$/,
    isNeeded: ({ name }) => /^(__\w+__|load_tests|default_app_config)$/.test(name),
    reflects: /(?<![.\w])(globals|locals|vars|dir)\(\)|\bmodules\[__name__\]|\bFire\(\)|(?<![.\w])(eval|exec)\(/,
    pure: /^(frozenset|set|dict|list|tuple|range|object|str|int|float|bool|len|sorted|re\.compile|(\w+\.)?(TypeVar|ParamSpec|NewType|namedtuple|defaultdict|OrderedDict|timedelta|Decimal|Path|getLogger)|os\.(getenv|environ\.get|path\.\w+)|\.(join|split|format|strip|lower|upper))$/,
    eager: /^sorted$/,
    // A setting that is missing stops the program.
    acts: /\benviron\[|\bkey\s*=\s*(?!\s|(lambda|len|str|int)\b)/,
    inertBases:
      /^(object|ABC|Generic|Protocol|NamedTuple|TypedDict|str|int|float|tuple|list|dict|set|BaseModel|\w*(Enum|Flag|Error|Exception|Warning|Form|Field|Widget|Mixin|Serializer|View|ViewSet))$/,
    isUntyped: true,
    isStructural: true,
  },
  Go: {
    isNeeded: ({ name, kind, exported, signature = '' }) =>
      name === '_' ||
      // Any value may be asked for such a method at run time, by a library that the project never names.
      (kind === 'Method' && exported === true) ||
      (kind === 'Const' && /\biota\b/.test(signature)),
    pure: /^(errors\.New|fmt\.(Errorf|Sprintf)|regexp\.MustCompile|make|new|len|byte|string|u?int\d*|time\.Duration)$/,
    acts: /<-\s*(?!chan\b)\w/,
  },
  Java: {
    // Spring Data finds the class that has a repository's own methods by its suffix.
    isNeeded: ({ name, kind }) =>
      (kind === 'Class' ? /Repository\w*Impl$/ : /^serial(VersionUID|PersistentFields)$/).test(name),
    // Containers and tools scan the class path for the heirs of their types.
    inertBases:
      /^(Object|Record|Enum|Annotation|Serializable|Compara(ble|tor)|Cloneable|Runnable|Callable|(Auto)?Closeable|Itera(ble|tor)|Function|Supplier|Consumer|Predicate|Throwable|\w*(Exception|Error))$/,
    pure: /^((List|Set|Map)\.of|Pattern\.compile|\w+\.getLogger|Duration\.of\w+)$/,
    offersAll: true,
  },
  'C#': {
    // A generator or a designer may write another part, which the graph lacks. A call of an extension does not name its class.
    isNeeded: (node) =>
      node.detail?.startsWith('partial ') ||
      isFoundByPattern(node) ||
      (node.kind === 'Class' &&
        (/\bstatic\b/.test(node.signature ?? '') || /^(Program|Startup\w*|\w+Controller)$/.test(node.name))),
    // Containers and tools scan assemblies for the heirs of their types.
    inertBases:
      /^(Object|Attribute|EventArgs|I(Async)?(Disposable|Enumera(ble|tor))|I(Equatable|Comparable|Comparer|EqualityComparer|Cloneable|Formattable)|\w*Exception)$/,
    pure: /^(List|Dictionary|HashSet|object|Regex|TimeSpan\.From\w+|Array\.Empty|nameof)$/,
    offersAll: true,
  },
  PHP: {
    // Containers, and Laravel's discovery, find the heirs of a framework's types by their folder.
    inertBases:
      /^(\w*(Exception|Error|Iterator)|Throwable|Stringable|Countable|Traversable|IteratorAggregate|ArrayAccess|ArrayObject|(Json)?Serializable|stdClass|Spl\w+)$/,
    reflects: /\b(get_class_methods|getConstants|constant|eval)\(/,
    isUntyped: true,
  },
  Rust: { isNeeded: ({ name, detail }) => name.startsWith('_') || detail === 'namespace', pure: /./ },
};

/** Code that is kept as it came, or that is data for a test. */
export const FOREIGN =
  /(^|\/)(vendor(ed)?|third[_-]?party|__mocks__|(__)?fixtures(__)?|testdata|migrations)\/|^(public|static)\//;

/** The files that someone runs or reads by hand, or that a tool finds in its own folder. */
export const BY_HAND = /(^|\/)(\.[^/]+|(scripts?|bin|tools|examples?|samples?|demos?|docs?|bench\w*|public|static)\/)/;

/** The settings of tools that name a folder to read its files, and run none. */
export const READS_ONLY = /(^|\/)([jt]sconfig[\w.-]*|components)\.json$|eslint|prettier|tailwind|biome/;

export function conventionsOf(file: string | null): Conventions {
  return CONVENTIONS[languageNameOf(file ?? '') ?? ''] ?? {};
}
