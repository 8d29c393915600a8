import { CommanderError } from 'commander';
import { EXIT_STATUS, LodeError, messageOf } from '../../core/errors.ts';
import { printError } from './output.ts';
import { createProgram } from './program.ts';

/** Runs one command line. A failure is printed, and sets the exit status. */
export async function run(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help')) return;
    const known =
      error instanceof LodeError
        ? error
        : error instanceof CommanderError
          ? new LodeError('BAD_INPUT', `${error.message.replace(/^error: /, '')}\nSee: lode --help`)
          : new LodeError('INTERNAL', messageOf(error));
    printError(known, args.includes('--json') || args.includes('-j'));
    process.exitCode = EXIT_STATUS[known.code];
  }
}
