import { PROXY_VARIABLES } from '../../../core/host/proxy.ts';
import { SETTINGS } from '../../../core/settings.ts';

/** Besides our settings, what decides where a service keeps its files, what it runs, and how it reaches the network. */
const OF_THE_MACHINE = [
  ...['XDG_DATA_HOME', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'LOCALAPPDATA'],
  ...['JAVA_HOME', 'GOPATH', 'GOPROXY', 'GOPRIVATE', 'GOFLAGS', 'CARGO_HOME', 'RUSTUP_HOME'],
  ...['NODE_EXTRA_CA_CERTS', ...PROXY_VARIABLES],
];

/**
 * Codex's `env_vars`, after the user's own entries. It gives a server almost no variable but these, and `lode mcp` would
 * then use another service than the user's shell does.
 */
export function withVariables(own: unknown): unknown[] {
  const entries = Array.isArray(own) ? own : [];
  const named = entries.map((entry) => entry?.name ?? entry);
  return [...entries, ...[...Object.keys(SETTINGS), ...OF_THE_MACHINE].filter((name) => !named.includes(name))];
}
