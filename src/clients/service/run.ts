import type { OpenMcp } from '../../server/app.ts';
import { type RunningService, runServer, type ServiceOptions } from '../../server/process/run.ts';

/** Runs the whole service in this process: the server, with MCP's tools on `/mcp`. */
export function runService(options: Omit<ServiceOptions, 'openMcp'> = {}): Promise<RunningService> {
  return runServer({ ...options, openMcp });
}

/** Most services never see an MCP request, and the SDK is slow to load. */
export const openMcp: OpenMcp = async (maxBodyBytes, log) => {
  const { HttpEndpoint } = await import('../mcp/http.ts');
  return new HttpEndpoint(maxBodyBytes, log);
};
