/**
 * Each is searched at `base`. The commits that follow it, up to `head`, ask the questions. The ranking's weights were
 * chosen on those that are `tuned`, and the others only check them.
 */
export const REPOSITORIES = {
  linkding: {
    base: '988468f3e5b2712058c4bc1e38f619797db53a05',
    head: '65813a75404b1319aca8b09700fadc0b15adabaf',
    tuned: true,
  },
  gotify: {
    base: 'a4c19c3a986ca8a2fbdfbb3ea68947a3b73c4196',
    head: 'd543a8aad22fcbebf25e76d201b4317882b5e148',
    tuned: true,
  },
  hono: {
    base: 'edbf6eea8e6c26a3937518d4ed91d8666edeec37',
    head: '28a9c128912de19f3fb28b00ae289c9b93f6f392',
    tuned: true,
  },
  umami: {
    base: '765874731d51337c7bdac449e11176e6bc8af2e0',
    head: 'c0ea3aefbee7a3429ee2f824b06dc4a9dbe0b7e1',
    tuned: true,
  },
  healthchecks: {
    base: 'de4745e9f436b23cc45fda514abfcf9bd80233f4',
    head: '29b5ec251059034b79e0120e2ff0c3e35d7bd9f8',
    tuned: false,
  },
  miniflux: {
    base: 'd33544e26aab688f65dbcf14f773816e6b7c6173',
    head: '106cdd09e1557222303f3ed1376e1dadf0638621',
    tuned: false,
  },
  'chat-ui': {
    base: '1249f11ef0478a01511fb2e1050bc3d85c94aebe',
    head: 'c100c162fcc3e2347a5b716a4f8b79ea8ead25b2',
    tuned: false,
  },
};
