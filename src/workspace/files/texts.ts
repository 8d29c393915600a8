import { isBundle, isCode, isDocument, unsupportedLanguage } from './kinds.ts';

/** What a file is for, which decides how a name in it can reach the code. */
export type TextKind = 'source' | 'other_code' | 'template' | 'configuration' | 'prose';

const TEMPLATE =
  /\.(x?html?|marko|jinja2?|j2|djhtml|mako|hbs|handlebars|mustache|ejs|erb|njk|liquid|twig|pug|tmpl|tpl|gohtml|gotmpl|templ|jspx?|ftlh?|vm|fxml|tera|phtml|blade\.php|cshtml|razor|xaml|axaml)$/i;
const OTHER_CODE = /\.(ipynb|pyx|pxd|pyw|kts|groovy|gradle|cjsx|civet|gjs|gts|res|mm|bash|zsh|ps1|bat)$/i;
const PROSE =
  /\.(txt|rst|adoc|org|tex|po|pot|css|scss|sass|less|sql|graphql|gql|patch|diff)$|(^|\/)(locales?|i18n|l10n|translations?)\/|(^|\/)(lang|messages)\/[a-z]{2}([-_]\w{2,4})?[./]|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CHANGE(S|LOG)|HISTORY|README|CODEOWNERS|\.\w*ignore)[^/.]*$/i;

const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|pdf|docx?|xlsx?|pptx?|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|zip|t?gz|bz2|xz|zst|7z|tar|[jw]ar|whl|class|pyc|wasm|so|dylib|dll|exe|[ao]|bin|dat|db|sqlite3?|parquet|np[yz]|pkl|onnx|pt|h5|mo|scip|kloc)$/i;
const GENERATED =
  /\.(lock|lockb|sum|map|snap|svg|csv|tsv|jsonl|ndjson|geojson|har|log|golden|tsbuildinfo|min\.css)$|[.-]lock\.(json|ya?ml)$|(^|\/)(npm-shrinkwrap\.json|sot\.json|vendor\/|\.beads\/)/i;
const SECRET =
  /\.(pem|key|crt|cer|der|p12|pfx|p8|jks|keystore|ppk|asc|gpg|kdbx|tfstate(\.backup)?|tfvars|kubeconfig|ovpn|secrets?)$|(^|\/)(id_(rsa|dsa|ecdsa|ed25519)[^/]*|\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg)|kubeconfig|[^/]*(credentials?|secrets?|service[-_]?account)[^/]*)$|(^|\/)\.?(secrets?|ssh|aws|gnupg)\//i;

/** Undefined for a file of which nothing is kept: one that is binary, generated, or may hold keys or credentials. */
export function textKindOf(file: string): TextKind | undefined {
  if (isCode(file)) return isBundle(file) ? undefined : 'source';
  if (TEMPLATE.test(file)) return 'template';
  if (isDocument(file)) return 'prose';
  if (BINARY.test(file) || GENERATED.test(file) || isBundle(file)) return undefined;
  if (isShellScript(file) && SECRET.test(file)) return undefined;
  if (unsupportedLanguage(file) || OTHER_CODE.test(file)) return 'other_code';
  if (SECRET.test(file)) return undefined;
  return PROSE.test(file) ? 'prose' : 'configuration';
}

/** Whether it holds a program's environment, of which only the keys are kept. */
export function isEnvironment(file: string): boolean {
  return /(^|\/)\.(env|dev\.vars|flaskenv)[^/]*$|\.env(\.(?!md$)\w+)?$|(^|\/)env\.(prod\w*|dev\w*|local|staging|test|example|sample)$/i.test(
    file,
  );
}

export function isShellScript(file: string): boolean {
  return /\.(sh|bash|zsh|ps1|bat)$/.test(file);
}
