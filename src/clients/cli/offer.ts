import { LodeError } from '../../core/errors.ts';
import { lodeCache } from '../../core/host/home.ts';
import { setting } from '../../core/settings.ts';
import { progress } from './output.ts';

/**
 * Starts the service and, if that fails for want of Java or Maven, offers the downloads and starts it again.
 * The service has no terminal to ask on, and looking first would slow every start.
 */
export async function offeringDownloads<T>(start: (env: NodeJS.ProcessEnv) => Promise<T>): Promise<T> {
  const { env, stdin, stderr } = process;
  try {
    return await start(env);
  } catch (error) {
    const isOffer = error instanceof LodeError && error.details.canDownload;
    if (!isOffer || setting('LODE_DOWNLOAD', env) !== undefined || !stdin.isTTY || !stderr.isTTY) throw error;
    const [{ offerOf, survey }, { confirm }] = await Promise.all([
      import('../../store/neo4j/install.ts'),
      import('./input.ts'),
    ]);
    const cache = lodeCache(env);
    const { lacks } = await survey({ cache, env });
    progress.clear();
    const question = `The database cannot start with what is installed.\nDownload ${offerOf(lacks, env)} into ${cache}? [y/N] `;
    if (lacks.length === 0 || !(await confirm(question))) throw error;
    return start({ ...env, LODE_DOWNLOAD: 'on' });
  }
}
