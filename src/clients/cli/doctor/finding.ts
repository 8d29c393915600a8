/** What a check found. A warning is about something that Lodegraph can work without. */
export type Finding = { status: 'ok'; detail: string } | { status: 'warning' | 'failed'; detail: string; fix: string };

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, fix: string): Finding => ({ status: 'warning', detail, fix });
export const failed = (detail: string, fix: string): Finding => ({ status: 'failed', detail, fix });
