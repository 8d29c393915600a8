import { isEnvironment, type TextKind } from '../../workspace/files/texts.ts';

const KEY = String.raw`[\w.-]{0,40}(?:passw(?:or)?d|passphrase|pwd|pass\b|secret|token|credential|auth(?!or\b|ors)|(?:api|access|private|signing|encryption|license|master|app)[_.-]?key|salt|dsn|webhook)[\w.-]{0,40}`;
const QUOTED = String.raw`"[^"\r\n]*"|'[^'\r\n]*'`;

/** In each, the group is the secret, and ends the match. */
const ANYWHERE = [
  /(?<=:\/\/[^\s/:@]{0,100}:)([^\s/@]{1,200})(?=@)/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END|$))/g,
  /\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|npm_|pypi-|hf_|AKIA|ASIA|AIza|SG\.|eyJ)[\w.-]{16,})/g,
  /\b(?:Bearer|Basic) ([\w.+/=-]{12,})/g,
  new RegExp(String.raw`\b${KEY}["']?[ \t]*[:=][ \t]*(${QUOTED})`, 'gi'),
];
const IN_SETTINGS = [
  // A YAML block, as after `password: |`.
  new RegExp(String.raw`^([ \t]*)${KEY}:[ \t]*[|>][+-]?[ \t]*((?:\r?\n\1[ \t]+.*)+)`, 'gim'),
  new RegExp(String.raw`\b${KEY}["']?[ \t]*[:=][ \t]*([^\s"'{[|>$].*)`, 'gi'),
  new RegExp(String.raw`(?:^ENV +|--)${KEY} +([^\s$-]\S*)`, 'gim'),
  new RegExp(`<${KEY}>([^<]+)`, 'gi'),
  // The name and the value stand apart, as in a container's environment.
  new RegExp(
    String.raw`\b(?:name|key)["']?[ \t]*[:=][ \t]*["']?${KEY}["']?,?\s{1,80}["']?value["']?[ \t]*[:=][ \t]*(.+)`,
    'gi',
  ),
];
const KUBERNETES_SECRET = /^kind:[ \t]*["']?Secret\b/m;
const KUBERNETES_DATA = /^(?:data|stringData):((?:\r?\n[ \t]+.*)+)/gm;

/** A text with its secrets starred out. Every other character keeps its place. */
export function withoutSecrets(file: string, kind: TextKind, text: string): string {
  if (isEnvironment(file)) return onlyKeys(text);
  const hasSettings = kind === 'configuration' || /\.(sh|bash|zsh|ps1|bat|txt|sql)$/.test(file);
  const patterns = [...ANYWHERE, ...(hasSettings ? IN_SETTINGS : [])];
  if (KUBERNETES_SECRET.test(text)) patterns.push(KUBERNETES_DATA);
  return patterns.reduce(
    (rest, pattern) =>
      rest.replace(pattern, (whole: string, ...groups: unknown[]) => {
        const secret = groups.slice(0, -2).at(-1) as string;
        return whole.slice(0, whole.length - secret.length) + secret.replace(/[^\s"',]/g, '*');
      }),
    text,
  );
}

/** A value in quotes may run over several lines, and a comment may hold an old value. */
function onlyKeys(text: string): string {
  const entry = /^([ \t]*(?:export[ \t]+)?[A-Za-z_][\w.]*=)?[ \t]*(?:(["'`])[\s\S]*?(?:\2|$(?![\s\S])))?.*/gm;
  return text.replace(entry, (whole, key = '') => key + whole.replace(/[^\r\n]/g, ''));
}
