// The background service. Clients launch it detached, with its output going to the service's log.

import { EXIT_STATUS, LodeError } from '../../core/errors.ts';
import { lodeHome } from '../../core/host/home.ts';
import { launch } from './launch.ts';
import { runService } from './run.ts';

try {
  const { stopped } = await runService({ background: { launchSuccessor: () => launch(lodeHome(), process.env) } });
  await stopped;
} catch (error) {
  // A LodeError is in the log and the service's record already, or only says that another launch won.
  if (!(error instanceof LodeError)) throw error;
  process.exitCode = EXIT_STATUS[error.code];
}
// Work that outlasted the time given to close must not keep the process alive.
process.exit();
