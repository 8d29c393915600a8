import { LodeError } from '../../core/errors.ts';

/** The failure to find a toolchain's program. */
export function missing(toolchain: string, program: string): LodeError {
  return new LodeError(
    'UNAVAILABLE',
    `No working \`${program}\` is on the PATH. Install ${toolchain} and run \`lode stop\`, as the service keeps the PATH that it started with.`,
  );
}

export function executable(name: string): string {
  return process.platform === 'win32' ? `${name}.exe` : name;
}
