/** How long a compiler, a model or a past commit's graph stays in memory unused. Each can take more than the rest of the service. */
export const KEEP_WARM_MS = 5 * 60_000;

/** What a promise gives in time, or else undefined. The work behind it goes on. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, ms), undefined);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** A timeout in which a laptop's sleep counts as one second at most. On macOS and Windows a plain one would fire on waking. */
export function afterAwake(seconds: number, action: () => void): { restart(): void; stop(): void } {
  const ticks = Math.ceil(seconds);
  let left = ticks;
  const timer = setInterval(
    () => {
      if (--left === 0) action();
    },
    (1000 * seconds) / ticks,
  );
  return {
    restart() {
      left = ticks;
    },
    stop: () => clearInterval(timer),
  };
}
