import { json } from './json.ts';
import type { Launch } from './launch.ts';
import { type Format, isTable, merge, type Table } from './merge.ts';
import { withNote } from './note.ts';
import { toml } from './toml.ts';
import { withVariables } from './variables.ts';

const SERVER = 'lodegraph';

/** What the clients are to run. */
export interface Wanted extends Launch {
  /** `--project` and `--dataset`, where they were given. */
  flags: [flag: string, value: string][];
  /** The same as one line for a shell. */
  shell: string;
}

export interface Client {
  title: string;
  /** From the project's root. */
  file: string;
  /** What is left for the user to do. */
  next?: string;
  /** The file's text with the entry in it. It throws an error whose message is the cause. */
  edit(text: string, wanted: Wanted, lineEnd: string): string;
}

export const CLIENTS = {
  claude: {
    title: 'Claude Code',
    file: '.mcp.json',
    next: 'Claude Code asks you to approve the server when it next starts.',
    edit: serverIn(json, 'mcpServers', { type: 'stdio' }),
  },
  // Cursor may start a server in the home folder.
  cursor: {
    title: 'Cursor',
    file: '.cursor/mcp.json',
    edit: serverIn(json, 'mcpServers', { type: 'stdio', ownFlags: [['--folder', `\${workspaceFolder}`]] }),
  },
  vscode: { title: 'VS Code', file: '.vscode/mcp.json', edit: serverIn(json, 'servers', { type: 'stdio' }) },
  codex: {
    title: 'Codex',
    file: '.codex/config.toml',
    next: 'Codex reads this file only in a project that you trust.',
    edit: serverIn(toml, 'mcp_servers', { listsVariables: true }),
  },
  agents: {
    title: 'Agents with only a shell',
    file: 'AGENTS.md',
    edit: (text, { shell }, lineEnd) => withNote(text, shell, lineEnd),
  },
} satisfies Record<string, Client>;

/** What differs between the clients' entries. */
interface Dialect {
  type?: string;
  ownFlags?: Wanted['flags'];
  listsVariables?: boolean;
}

function serverIn(format: Format, key: string, { type, ownFlags = [], listsVariables }: Dialect): Client['edit'] {
  return (text, { command, args, home, flags }, lineEnd) => {
    const old = tableAt(tableAt(structuredClone(format.parse(text)), key), SERVER);
    if (old.url !== undefined) throw new Error(`its server \`${SERVER}\` has a \`url\`, which a command would replace`);
    const entry = {
      ...(type && { type }),
      command,
      args: [...args, ...withFlags(ownArguments(old), [...flags, ...ownFlags])],
      ...(listsVariables && { env_vars: withVariables(old.env_vars) }),
      ...(home !== undefined && { env: { LODE_HOME: home } }),
    };
    return merge(format, text, { [key]: { [SERVER]: entry } }, lineEnd);
  };
}

/** What an entry hands to lode, such as `mcp --no-watch`, without what starts it. */
function ownArguments({ command, args }: Table): unknown[] {
  if (!Array.isArray(args) || !args.includes('mcp')) return ['mcp'];
  const program = [command, ...args].findIndex((word) => /(^|[\\/])lode(\.\w+)?$/.test(String(word)));
  const mcp = args.indexOf('mcp');
  return args.slice(program < 0 ? mcp : Math.min(program, mcp));
}

function withFlags(args: unknown[], flags: Wanted['flags']): unknown[] {
  const words = [...args];
  for (const [flag, value] of flags) {
    const at = words.indexOf(flag);
    words.splice(at < 0 ? words.length : at, 2, flag, value);
  }
  return words;
}

function tableAt(parent: unknown, key: string): Table {
  const value = isTable(parent) ? parent[key] : undefined;
  return isTable(value) ? value : {};
}
