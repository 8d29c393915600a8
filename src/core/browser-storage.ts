/** The keys in a browser's `localStorage` that the dashboard and GraphiQL share. */
export const STORED = {
  token: 'lode-token',
  /** The headers that name the project and dataset which were last in view, as JSON. */
  scope: 'lode-scope',
  /** Why the last sign-in ended, unless by choice. */
  problem: 'lode-signed-out',
} as const;
