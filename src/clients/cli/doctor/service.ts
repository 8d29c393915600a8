import { LodeError, messageOf } from '../../../core/errors.ts';
import { lodeHome } from '../../../core/host/home.ts';
import { thisRelease } from '../../../core/host/package.ts';
import { IN_A_SANDBOX } from '../../../server/process/home.ts';
import { databaseChoice, readRecord } from '../../../server/process/record.ts';
import { serviceSettings } from '../../../server/process/settings.ts';
import { connect } from '../../service/connect.ts';
import { askHealth, serviceStatus } from '../../service/health.ts';
import { isOutdated } from '../../service/outdated.ts';
import { isCutOff } from '../../service/sandbox.ts';
import { dataOf, type GraphQLReply } from '../../shared/api.ts';
import { request } from '../../shared/request.ts';
import { type Finding, failed, ok, warning } from './finding.ts';

const PATIENCE_MS = 10_000;
const RESTART = 'Run `lode stop`, and the next command starts it afresh.';

/** Reads the settings as a start would. */
export function checkSettings(env: NodeJS.ProcessEnv): Finding {
  try {
    serviceSettings(env);
    return ok('Valid');
  } catch (error) {
    return failed(messageOf(error), 'Correct that variable, or unset it.');
  }
}

export async function checkLocalService(env: NodeJS.ProcessEnv): Promise<Finding> {
  const home = lodeHome(env);
  const record = readRecord(home);
  const { running, pid, url } = await serviceStatus(env);
  if (!running) {
    return record?.failure
      ? warning(`Its last run failed: ${record.failure.message}`, 'Once that is mended, the next command starts it.')
      : ok('Not running. The next command that needs it starts it');
  }
  const health = await askHealth(record);
  if (!health && (await isCutOff(home)))
    return failed('It runs, but a sandbox or container keeps this command from it.', IN_A_SANDBOX);
  if (!record || !health) return failed(`Process ${pid} does not answer.`, RESTART);
  if (health.isStalled)
    return failed(
      'An index run waits for a compiler that has stalled.',
      'Wait half a minute, as the service then restarts the compiler.',
    );
  if (health.state === 'ready') {
    const ready = await request(`${url}/ready`, { timeoutMs: PATIENCE_MS }).catch(() => undefined);
    if (ready?.status !== 200) return failed(`Process ${pid} runs, but its Neo4j does not answer.`, RESTART);
  }

  const wanted = databaseChoice(env);
  if (wanted && wanted.fingerprint !== record.database?.fingerprint)
    return failed('It runs with other NEO4J_ settings than these.', RESTART);
  const { version, builtAt } = thisRelease();
  const fix = isOutdated(record)
    ? 'The next command replaces it once it is idle. `lode stop` stops it at once.'
    : RESTART;
  if (record.release?.version !== version)
    return warning(`It runs ${record.release?.version ?? 'an earlier release'}, and this is ${version}.`, fix);
  if (record.release.builtAt !== builtAt) return warning(`It runs another build of ${version}.`, fix);
  return ok(`Lodegraph ${version} at ${url}, process ${pid}: ${health.phase}`);
}

export async function checkRemoteService(env: NodeJS.ProcessEnv): Promise<Finding> {
  try {
    // With LODE_URL this only reads the settings.
    const { url, token } = await connect({ env });
    const { origin } = new URL(url);
    const ready = await request<GraphQLReply<never> & { phase?: string }>(`${url}/ready`, { timeoutMs: PATIENCE_MS });
    dataOf(ready.body);
    if (ready.status !== 200)
      return failed(`${origin} is not ready: ${ready.body.phase}`, 'Wait, or run `lode doctor` where it runs.');
    const options = { token, body: { query: '{ caller { write } }' }, timeoutMs: PATIENCE_MS };
    const reply = await request<GraphQLReply<{ caller: { write: boolean } }>>(`${url}/graphql`, options);
    return ok(`${origin}, where LODE_TOKEN may ${dataOf(reply.body).caller.write ? 'read and write' : 'only read'}`);
  } catch (error) {
    const isToken = error instanceof LodeError && error.code === 'UNAUTHENTICATED';
    return failed(
      messageOf(error),
      isToken
        ? 'Set LODE_TOKEN to a token that `lode token create` makes where the service is.'
        : 'Start that service, correct LODE_URL, or unset it to use a local one.',
    );
  }
}
