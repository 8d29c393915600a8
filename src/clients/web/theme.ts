import { type CSSVariablesResolver, createTheme } from '@mantine/core';

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 7,
  defaultRadius: 'md',
  respectReducedMotion: true,
  fontFamily: 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif',
  fontFamilyMonospace: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace',
  headings: { fontWeight: '600', sizes: { h1: { fontSize: '1.25rem' }, h2: { fontSize: '0.875rem' } } },
  colors: {
    dark: [
      '#dfe2e8',
      '#b9bec9',
      '#9aa1af',
      '#6b7280',
      '#343944',
      '#2b2f39',
      '#21252d',
      '#181b21',
      '#111318',
      '#0b0c10',
    ],
  },
  components: {
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, lts: 0, flex: 'none' } },
    Tooltip: { defaultProps: { openDelay: 300, events: { hover: true, focus: true, touch: false } } },
  },
});

/** Mantine's own dimmed text and pale badges have too little contrast in light. */
export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5f6774',
    '--mantine-color-text': '#1b1f27',
    '--mantine-color-yellow-light-color': '#855200',
    '--mantine-color-orange-light-color': '#a63a05',
    '--mantine-color-green-light-color': '#1d6b30',
    '--mantine-color-lime-light-color': '#436e06',
  },
  dark: { '--mantine-color-gray-light': '#2b2f39', '--mantine-color-gray-light-color': '#c9cdd6' },
});
