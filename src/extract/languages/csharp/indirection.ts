import { type Indirection, PLAIN_INDIRECTION, SLASH_COMMENTS, tokensOf } from '../indirection.ts';
import { CHARACTER, STRINGS } from './parsable.ts';
import { isFoundByPattern } from './patterns.ts';

/** The attributes of xUnit, NUnit, MSTest and BenchmarkDotNet, and those that projects derive from them. */
const OF_TESTS =
  /(Fact|Theory|TestMethod|(^|\.)(Test|TestCase|TestCaseSource|TestFixture|TestClass|Benchmark|(OneTime)?(SetUp|TearDown)|(Test|Class|Assembly)(Initialize|Cleanup)|(Global|Iteration)(Setup|Cleanup)))(Attribute)?$/;

export const csharpIndirection: Indirection = {
  ...PLAIN_INDIRECTION,
  tokens: tokensOf(`${SLASH_COMMENTS}|^[ \\t]*#.*|${CHARACTER}`, '"""|"', STRINGS),
  reflection:
    /(?:\b(?:Get(?:Runtime|Declared)?(?:Method|Property|Field|Event|Member|NestedType|Type)|InvokeMember|MemberData|TestCaseSource|ValueSource|DynamicData|RedirectToAction|CreatedAtAction|OnPropertyChanged|ForeignKey|InverseProperty|Include)\()\s*$/,
  computed: [/\b(?<called>Get(?:Runtime|Declared)?Method)\(\s*(?:\$?"(?<prefix>\w*)(?:"\s*\+|\{)|(?=\w)(?!nameof\b))/g],
  // Razor and XAML are read by `views.ts`.
  callers: /\.(as[pc]x|vb|fsx?|csx|tt)$/,
  hasImplicitThis: true,
  findsByString: true,
  implicit: /^(ToString|Equals|GetHashCode|Finalize|PrintMembers|operator(true|false|==|!=))$/,
  // ASP.NET finds these on a startup class, a middleware, a view component or a page. Serializers find the last.
  conventional:
    /^(Configure\w*|Invoke(Async)?|On(Get|Post|Put|Delete)\w*|BindAsync|TryParse|Create(Web)?HostBuilder|ShouldSerialize\w+)$/,
  isFoundByPlace: isFoundByPattern,
  // After the bracket that opens a list, or after a comma in one. An array's bracket follows a word.
  decorator:
    /(?:\[(?<![\w>?]\[)\s*(?:\w+\s*:\s*)?|,(?<=\[(?:[^[\]()]|\((?:[^()]|\([^()]*\))*\)){1,500},)\s*)([A-Za-z_][\w.]*)/g,
  inertDecorators:
    /(^|\.)(Obsolete|Flags|Serializable|Pure|MethodImpl|Conditional|Debugger\w+|EditorBrowsable|\w*SuppressMessage|ExcludeFromCodeCoverage|GeneratedCode|AttributeUsage|StructLayout|CLSCompliant|ThreadStatic|(Maybe|Not|Allow|Disallow|MemberNot)Null\w*|DoesNotReturn|Requires\w+Code|DynamicallyAccessedMembers|(Un)?[sS]upportedOSPlatform|SetsRequiredMembers|Trait|InlineData)(Attribute)?$/,
  // A parent declares all that it calls, but for the classes whose members a framework lists.
  plainBases:
    /^(?!(\w*Controller|ControllerBase|PageModel|Hub|ViewComponent|ComponentBase|\w*DbContext|MonoBehaviour|Page|Window|UserControl)$)/,
  entryPoint({ name, signature = '' }, decorators) {
    if (name === 'Main' && /\bstatic\b/.test(signature)) return 'main';
    if (decorators.some((each) => /(^|\.)ModuleInitializer$/.test(each))) return 'init';
    return decorators.some((each) => OF_TESTS.test(each)) ? 'test' : undefined;
  },
};
