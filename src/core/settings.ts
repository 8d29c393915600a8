import {
  ADDRESSES,
  BOOLEAN,
  MIRROR,
  numberFrom,
  ON_OFF,
  parseSetting,
  SECONDS,
  SECONDS_OR_OFF,
  type SettingType,
  SIZE,
  TEXT,
  VERBATIM,
  wholeNumberFrom,
} from './setting-types.ts';

/** The value of an environment variable, or its default. An empty one counts as unset, and a bad one throws. */
export function setting<Name extends SettingName>(name: Name, env: NodeJS.ProcessEnv = process.env): ValueOf<Name> {
  const { type, default: fallback }: Setting = SETTINGS[name];
  const text = (type.isVerbatim ? env[name] : env[name]?.trim()) || fallback;
  return (text === undefined ? undefined : parseSetting(name, type, text)) as ValueOf<Name>;
}

/** Throws for the first bad value, so that a service refuses it at its start and not in the middle of its work. */
export function checkSettings(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(SETTINGS) as SettingName[]) setting(name, env);
}

export interface Setting {
  type: SettingType<unknown>;
  /** Written as a user would write it. */
  default?: string;
  /** Whole sentences for docs/reference/settings.md. Without a default, they say what happens when it is unset. */
  about: string;
}

const WEIGHT = numberFrom(0, 1000);

const SERVICE = {
  LODE_HOME: {
    type: TEXT,
    about:
      "The folder for the database, credentials and logs. Unset, it is the platform's data folder, such as `~/.local/share/lodegraph`.",
  },
  LODE_CACHE: {
    type: TEXT,
    about:
      "The folder for downloads, clones and crawled pages, which several homes can share. Unset, it is the platform's cache folder, such as `~/.cache/lodegraph`.",
  },
  LODE_PORT: {
    type: wholeNumberFrom(0, 65535),
    about: "The service's port. Unset, the service keeps its last port if that is free, and otherwise takes any.",
  },
  LODE_IDLE_STOP: {
    type: SECONDS_OR_OFF,
    default: '3600',
    about: 'The seconds without a request after which the service stops, or `off`.',
  },
  LODE_UPKEEP: {
    type: ON_OFF,
    default: 'on',
    about:
      '`off` stops the hourly [upkeep](time.md#upkeep). A start then resumes no unfinished background work either.',
  },
  LODE_THINNING: {
    type: ON_OFF,
    default: 'off',
    about:
      '`on` lets that upkeep [delete old snapshots](time.md#thinning), old events, and the datasets of deleted worktrees.',
  },
  LODE_COMPILERS: {
    type: wholeNumberFrom(1, 16),
    about:
      'How many TypeScript compilers extract a whole folder side by side. By default that is up to 4, as far as cores and memory allow.',
  },
  LODE_INDEXER_TIMEOUT: {
    type: SECONDS,
    default: '1800',
    about: "The seconds that a language's [indexer](languages.md) may take for one module.",
  },
} satisfies Record<string, Setting>;

const CLIENTS = {
  LODE_URL: { type: TEXT, about: 'The address of a [shared server](sharing.md) to use in place of the local service.' },
  LODE_TOKEN: { type: TEXT, about: 'The token for that server.' },
  LODE_SESSION: { type: TEXT, about: 'The [session](sessions.md) that commands run in.' },
  LODE_MCP_WAIT_MS: {
    type: wholeNumberFrom(1),
    default: '25000',
    about:
      'The milliseconds that an [MCP](mcp.md) call waits before it answers with its progress. Most clients give up after a minute.',
  },
} satisfies Record<string, Setting>;

const PRIVATE_NEO4J = {
  LODE_JAVA: {
    type: TEXT,
    about:
      'A Java home or `java` program, and then no other is tried. Unset, it is the first that is new enough in `JAVA_HOME`, `PATH`, the usual JVM folders and the cache.',
  },
  LODE_DOWNLOAD: {
    type: ON_OFF,
    about:
      "`on` [downloads](install.md#without-java-or-maven) Temurin and Neo4j's archive if Java or Maven is missing, and `off` never does. Unset, a terminal asks.",
  },
  LODE_NEO4J_MIRROR: { type: MIRROR, default: 'https://dist.neo4j.org', about: "Where Neo4j's archive comes from." },
  LODE_TEMURIN_MIRROR: { type: MIRROR, default: 'https://api.adoptium.net', about: 'Where Temurin comes from.' },
  LODE_NEO4J_HEAP: { type: SIZE, default: '2g', about: "Neo4j's largest heap." },
  LODE_NEO4J_PAGE_CACHE: { type: SIZE, default: '384m', about: "The size of Neo4j's page cache." },
  LODE_DISK_RESERVE: {
    type: SIZE,
    default: '512m',
    about: "How much of Neo4j's disk indexing leaves free. Deleting needs that room for its transaction logs.",
  },
} satisfies Record<string, Setting>;

const OWN_NEO4J = {
  NEO4J_URI: { type: TEXT, about: 'The address of a Neo4j to use in place of the private one.' },
  NEO4J_USERNAME: { type: TEXT, default: 'neo4j', about: 'The user to sign in as.' },
  NEO4J_PASSWORD: { type: VERBATIM, about: "That user's password." },
  NEO4J_DATABASE: {
    type: TEXT,
    about:
      "The database on that server. Unset, it is `neo4j` or, if there is none of that name, the user's home database.",
  },
} satisfies Record<string, Setting>;

const SHARING = {
  LODE_ALLOWED_HOSTS: {
    type: ADDRESSES,
    about:
      "More names that the service is reached by, with commas between. It always accepts `localhost` and any IP address, and with `--host` also that name and the machine's own.",
  },
  LODE_ALLOWED_ORIGINS: {
    type: ADDRESSES,
    about:
      'Other sites whose pages may call the service, such as `https://charts.example.com`, with commas between. They get CORS headers.',
  },
  LODE_RATE_LIMIT: {
    type: numberFrom(1),
    default: '50',
    about: 'The requests a second that each remote token may make, averaged over 10 seconds.',
  },
  LODE_UPLOAD_LIMIT: { type: SIZE, default: '512m', about: 'The largest upload or remote restore, as it is sent.' },
} satisfies Record<string, Setting>;

const SEARCH = {
  LODE_MODEL: {
    type: TEXT,
    default: 'Xenova/all-MiniLM-L6-v2',
    about: 'The embedding model for [search](search.md): a Hugging Face name, an absolute folder, or `off`.',
  },
  HF_ENDPOINT: { type: TEXT, default: 'https://huggingface.co', about: 'Where models are downloaded from.' },
  LODE_MODEL_URL: {
    type: TEXT,
    about:
      'An OpenAI-compatible endpoint to use in place of a local model, such as `http://localhost:11434/v1`. `LODE_MODEL` must then name one of its models.',
  },
  LODE_MODEL_KEY: { type: TEXT, about: 'The key for that endpoint.' },
  LODE_MODEL_QUERY_PREFIX: { type: VERBATIM, about: 'What a model such as e5 expects before a query.' },
  LODE_MODEL_PASSAGE_PREFIX: { type: VERBATIM, about: 'What it expects before a passage.' },
  LODE_SEARCH_K: { type: WEIGHT, default: '10', about: 'The constant that rank fusion adds to each rank.' },
  LODE_SEARCH_TEXT_WEIGHT: { type: WEIGHT, default: '1', about: 'The weight of the ranking by words.' },
  LODE_SEARCH_VECTOR_WEIGHT: { type: WEIGHT, default: '0.8', about: 'The weight of the ranking by meaning.' },
  LODE_SEARCH_GRAPH_WEIGHT: {
    type: WEIGHT,
    default: '3',
    about: 'The weight of the ranking by both, and through the graph.',
  },
} satisfies Record<string, Setting>;

/** These have no default here, since a project's settings file comes between the variable and the default. */
const SCOPES = {
  AUTO_SCOPE_ENABLED: { type: BOOLEAN, about: 'Replaces `enabled` in [`.context/auto-scope.json`](scopes.md).' },
  // Every SHA-256 has at least 32 Base58 characters.
  AUTO_SCOPE_HASH_LENGTH: { type: wholeNumberFrom(1, 32), about: 'Replaces `hashLength` in that file.' },
  AUTO_SCOPE_AUTO_SAVE: { type: BOOLEAN, about: 'Replaces `autoSave` in that file.' },
  AUTO_SCOPE_VERIFY_COLLISIONS: { type: BOOLEAN, about: 'Replaces `verifyCollisions` in that file.' },
} satisfies Record<string, Setting>;

/** By their headings in the docs. */
export const SETTING_GROUPS: Record<string, Record<string, Setting>> = {
  'The service': SERVICE,
  Clients: CLIENTS,
  'The private Neo4j': PRIVATE_NEO4J,
  'A Neo4j of your own': OWN_NEO4J,
  'A shared server': SHARING,
  Search: SEARCH,
  Scopes: SCOPES,
};

/** Every environment variable that a user may set. */
export const SETTINGS = { ...SERVICE, ...CLIENTS, ...PRIVATE_NEO4J, ...OWN_NEO4J, ...SHARING, ...SEARCH, ...SCOPES };

export type SettingName = keyof typeof SETTINGS;

type ValueOf<Name extends SettingName> =
  | NonNullable<ReturnType<(typeof SETTINGS)[Name]['type']['parse']>>
  | ((typeof SETTINGS)[Name] extends { default: string } ? never : undefined);
