import { words } from '../syntax.ts';

export const PRIMITIVES = words(`void char short int long float double signed unsigned bool _Bool _Complex auto wchar_t
  char8_t char16_t char32_t decltype`);

export const TAGS = words('struct class union enum');

/** The words before a declaration's name that are not its type. */
export const SPECIFIERS =
  words(`static extern inline const volatile constexpr consteval constinit virtual explicit friend
  typedef mutable register thread_local typename template`);

/** The words that can follow a function's parameters. */
export const TRAILERS = words('const volatile noexcept throw override final try');

export const KEYWORDS: ReadonlySet<string> = new Set([
  ...PRIMITIVES,
  ...TAGS,
  ...SPECIFIERS,
  ...words(`if else for while do switch case default break continue return goto sizeof alignof alignas typeof restrict
    namespace using operator public private protected new delete this throw try catch noexcept true false nullptr NULL
    static_cast dynamic_cast const_cast reinterpret_cast static_assert typeid concept requires co_await co_return co_yield
    defined __attribute__`),
]);
