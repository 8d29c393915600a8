import { useReducer } from 'react';
// It has `history` announce each `pushState` and `replaceState`.
import 'wouter/use-browser-location';

/*
 * Back returns to the place. A browser restores only the document's scrolling, and here the panes scroll, and fill in late.
 * The listeners below must run before a view is redrawn, so this is the first module to be loaded.
 */

/** The offsets of the panes, in the order of the document. */
type Place = { top: number; left: number }[];

/** For each entry of the history, where it was left. */
const places = new Map<string, Place>();
const kept = new Map<string, unknown>();

let entry = markEntry(history.state?.entry);
let returned = false;
/** The place that is being returned to, until it is reached or the user takes over. */
let goal: Place | undefined;

const observer = new MutationObserver(approach);

addEventListener('pushState', () => enter(undefined));
addEventListener('popstate', () => enter(history.state?.entry));
addEventListener('replaceState', () => markEntry(entry));
for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, takeOver, { passive: true });

/** Whether the user came back to this view, so that it must not scroll by itself. */
export function isReturn(): boolean {
  return returned;
}

/** State that outlasts its component, such as how much of a list is shown. Without it, the place might not be there to return to. */
export function useKept<Value>(name: string, first: Value): [Value, (value: Value) => void] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  function keep(value: Value): void {
    kept.set(name, value);
    redraw();
  }
  return [(kept.get(name) as Value | undefined) ?? first, keep];
}

function markEntry(id: string = Math.random().toString(36)): string {
  // The prototype's is not announced.
  History.prototype.replaceState.call(history, { entry: id }, '');
  return id;
}

function enter(id: string | undefined): void {
  places.set(entry, goal ?? panes().map(({ scrollTop, scrollLeft }) => ({ top: scrollTop, left: scrollLeft })));
  stop();
  entry = markEntry(id);
  goal = places.get(entry);
  returned = goal !== undefined;
  if (!goal) return;
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ['aria-busy'] });
  requestAnimationFrame(approach);
}

function approach(): void {
  const present = panes();
  const missed = goal?.filter((offsets, at) => {
    present[at]?.scrollTo(offsets);
    return Math.abs((present[at]?.scrollTop ?? 0) - offsets.top) > 1;
  });
  if (missed?.length === 0 && !document.querySelector('[aria-busy=true]')) stop();
}

/** The keys and mouse buttons that go back once more are no wish to stay. */
function takeOver(event: Event): void {
  const { altKey, metaKey, button = 0 } = event as MouseEvent;
  if (!altKey && !metaKey && button < 3) stop();
}

function stop(): void {
  observer.disconnect();
  goal = undefined;
}

function panes(): Element[] {
  return [...document.querySelectorAll('main, .scroll')];
}
