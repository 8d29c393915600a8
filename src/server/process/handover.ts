import { SETTINGS } from '../../core/settings.ts';

/** The environment that a service leaves for the one that replaces it, whichever client starts that. */
export type Handover = Record<string, string | undefined>;

/** These decide which tools it finds, and how it reaches the network. */
const MACHINE_VARIABLES = /^(PATH|JAVA_HOME|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export function handoverOf(env: NodeJS.ProcessEnv): Handover {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isHandedOver(name)));
}

/** What was unset for the old service is unset for the new one too. */
export function withHandover(env: NodeJS.ProcessEnv, handover: Handover): NodeJS.ProcessEnv {
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => !isHandedOver(name))), ...handover };
}

function isHandedOver(name: string): boolean {
  return Object.hasOwn(SETTINGS, name) || MACHINE_VARIABLES.test(name);
}
