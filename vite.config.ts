import { defineConfig } from 'vite';

/** Bundles the dashboard. The tests have their own settings, in vitest.config.ts. */
export default defineConfig({
  root: 'src/clients/web',
  base: '/ui/',
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // Older targets would have `light-dark()` rewritten, and the colours follow the chosen scheme through it.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'licenses.md' },
    // "use client" means nothing to a bundle that runs only in a browser.
    rolldownOptions: {
      checks: { pluginTimings: false },
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
    },
  },
});
