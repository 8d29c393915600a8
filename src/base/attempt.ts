/** What `read` gives, or undefined if it throws. For a file that may be missing, unreadable or a broken link. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
