import { isBareTemplate } from '../../workspace/files/kinds.ts';
import { isEnvironment, type TextKind } from '../../workspace/files/texts.ts';

const KEY = String.raw`[\w.-]{0,40}(?:passw(?:or)?d|passphrase|pwd|pass\b|secret|token|credential|auth(?![a-z])|authorization|(?:api|access|private|signing|encryption|license|master|app)[_.-]?key|salt|dsn|webhook)[\w.-]{0,40}`;
const QUOTED = String.raw`"""[^]{0,5000}?"""|'''[^]{0,5000}?'''|"(?:[^"\\\r\n]|\\.){0,5000}"|'[^'\r\n]{0,5000}'`;
/** Without a quote or a space beside it, a colon is part of a name such as `app.auth:check`. */
const IS = String.raw`(?:["']?[ \t]*=|["'][ \t]*:|[ \t]*:(?=\s))`;

/** In each, the last group is the secret, and ends the match. These know a secret by its form. */
const FORMS = [
  /(?<=:\/\/[^\s/:@]{0,100}:)(?!\d+\/)([^\s@]{1,200})(?=@)/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END|$))/g,
  /\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|npm_|pypi-|hf_|AKIA|ASIA|AIza|SG\.|eyJ)[\w.-]{16,})/g,
  /\b(?:Bearer|Basic) ([\w.+/=-]{12,})/g,
  /(?:hooks\.slack\.com\/\w+|\/api\/webhooks)\/([\w/-]+)/g,
  /\s(?:-u|--user) +["']?[\w.@-]{1,100}:([^\s"'$]+)/g,
  /\b(?:PASSWORD|IDENTIFIED BY) +('[^'\r\n]*')/gi,
];
/** These know it by its key. */
const KEYED = [
  new RegExp(String.raw`\b${KEY}${IS}\s{0,80}(${QUOTED}|\[\s*["'][^\][]{0,5000}\])`, 'gi'),
  new RegExp(String.raw`\b${KEY}=([^\s"'{[|>$=][^\s]*)`, 'gi'),
  new RegExp(String.raw`\b[A-Z][A-Z\d_]{0,60}_KEY${IS}[ \t]*(${QUOTED}|[^\s"'{[|>$]\S*)`, 'g'),
];
const KEYED_IN_SETTINGS = [
  // A YAML block, as after `password: |`.
  new RegExp(String.raw`^([ \t]*)${KEY}:[ \t]*[|>][+-]?[ \t]*((?:\r?\n\1[ \t]+.*)+)`, 'gim'),
  new RegExp(String.raw`\b${KEY}${IS}[ \t]*([^\s"'{[|>$].*)`, 'gi'),
  new RegExp(String.raw`(?:^ENV +|--)${KEY} +([^\s$-]\S*)`, 'gim'),
  new RegExp(`<${KEY}>([^<]+)`, 'gi'),
  // The name and the value stand apart, as in a container's environment.
  new RegExp(
    String.raw`\b(?:name|key)["']?[ \t]*[:=][ \t]*["']?${KEY}["']?,?\s{1,80}["']?value["']?[ \t]*[:=][ \t]*(.+)`,
    'gi',
  ),
];
const HAS_SETTINGS = /\.(sh|bash|zsh|ps1|bat|txt|sql)$|\.(ya?ml|toml|ini|properties|conf)(\.\w+)?$/;
const KUBERNETES_SECRET = /^kind:[ \t]*["']?Secret\b/m;
const KUBERNETES_DATA = /^(?:data|stringData):((?:\r?\n[ \t]+.*)+)/gm;

const SWITCH = /^["']?(true|false|null|none|yes|no)["']?,?\s*$/i;
/** Words alone, as in `src/auth.verifyUser`. A key such as `token_handler` may well name code. */
const NAME_OF_CODE = /^["']?[A-Za-z_-]+(?:[./:][A-Za-z_-]+)+["']?,?\s*$/;

/** A text with its secrets starred out. Every other character keeps its place. */
export function withoutSecrets(file: string, kind: TextKind, text: string): string {
  if (isEnvironment(file)) return onlyKeys(text);
  const forms = KUBERNETES_SECRET.test(text) ? [...FORMS, KUBERNETES_DATA] : FORMS;
  const keyed = kind === 'configuration' || HAS_SETTINGS.test(file) ? [...KEYED, ...KEYED_IN_SETTINGS] : KEYED;
  return starred(starred(text, forms), keyed, isHarmless);
}

/** The text of a source as it is stored. A page may show a key, as any document may. */
export function sourceAsStored(file: string, text: string): string {
  return isBareTemplate(file) ? withoutSecrets(file, 'template', text) : text;
}

function starred(text: string, patterns: readonly RegExp[], isKept?: (key: string, value: string) => boolean): string {
  return patterns.reduce(
    (rest, pattern) =>
      rest.replace(pattern, (whole: string, ...groups: unknown[]) => {
        const secret = groups.slice(0, -2).at(-1) as string;
        const key = whole.slice(0, whole.length - secret.length);
        return isKept?.(key, secret) ? whole : key + secret.replace(/[^\s"',]/g, '*');
      }),
    text,
  );
}

/** A password may be words with dots between them. */
function isHarmless(key: string, value: string): boolean {
  return SWITCH.test(value) || (NAME_OF_CODE.test(value) && !/(pass\w*|pwd|secret|key)\W*$/i.test(key));
}

/** A value in quotes may run over several lines, and a comment may hold an old value. */
function onlyKeys(text: string): string {
  const entry = /^([ \t]*(?:export[ \t]+)?[A-Za-z_][\w.]*=)?[ \t]*(?:(["'`])[\s\S]*?(?:\2|$(?![\s\S])))?.*/gm;
  return text.replace(entry, (whole, key = '') => key + whole.replace(/[^\r\n]/g, ''));
}
