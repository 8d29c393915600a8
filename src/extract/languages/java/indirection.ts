import {
  DOUBLE_QUOTED,
  type Indirection,
  PLAIN_INDIRECTION,
  SINGLE_QUOTED,
  SLASH_COMMENTS,
  tokensOf,
} from '../indirection.ts';

export const javaIndirection: Indirection = {
  ...PLAIN_INDIRECTION,
  tokens: tokensOf(`${SLASH_COMMENTS}|${SINGLE_QUOTED}`, '"""|"', [
    String.raw`"""[\s\S]*?(?:"""|$(?![\s\S]))`,
    DOUBLE_QUOTED,
  ]),
  reflection:
    /(?:\bget(?:Declared)?(?:Method|Field)\(|@(?:MethodSource|FieldSource|EnabledIf|DisabledIf)\(\{?(?:\s*"\w+",)*|\b(?:\w+Method|mappedBy)\s*=|\b(?:invokeMethod|[gs]etField)\([\w.]+,)\s*$/,
  computed: [/\b(?<called>get(?:Declared)?Method)\(\s*(?:"(?<prefix>\w*)"\s*\+|(?=\w))/g],
  callers: /\.(kts|scala|groovy|gradle|clj)$/,
  hasImplicitThis: true,
  findsByString: true,
  implicit: /^(toString|equals|hashCode|finalize|readObject(NoData)?|writeObject|readResolve|writeReplace)$/,
  // Serializers and templates read a bean through its accessors.
  conventional: /^(get|set|is)[A-Z]/,
  decorator: /(?<![\w"{*] ?)@([\w.]+)/g,
  inertDecorators:
    /(^|\.)(interface|Override|Deprecated|Suppress\w+|SafeVarargs|FunctionalInterface|Nullable|No[nt][nN]ull|CheckReturnValue|CanIgnoreReturnValue|VisibleForTesting|Generated|Beta|Transactional|Data|Value|[GS]etter|Builder|Slf4j|\w+ArgsConstructor|Disabled|DisplayName)$/,
  // A parent declares all that it calls. Only JUnit 3 looks for methods by their names.
  plainBases: /^(?!TestCase$)/,
  entryPoint({ name, signature = '' }, decorators) {
    if (name === 'main' && signature.includes('static')) return 'main';
    return decorators.some((each) => /(Test|TestFactory|^(Before|After)\w*)$/.test(each)) ? 'test' : undefined;
  },
};
