import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';
import { isReturn } from '../place.ts';
import './code.css';

const LINE_HEIGHT = 20;
/** A text of up to this many lines is drawn whole, so that the browser can search and copy it. */
const WHOLE = 400;

interface Props {
  label: string;
  count: number;
  /** The index of a line to bring into view. */
  reveal?: number;
  children(index: number): ReactNode;
}

/** Lines of code, of which only those near the screen are drawn. */
export function Listing({ label, count, reveal, children }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: count > WHOLE ? 30 : WHOLE,
    paddingStart: 8,
    paddingEnd: 24,
  });
  useEffect(() => {
    if (reveal !== undefined && !isReturn()) list.scrollToIndex(reveal, { align: 'center' });
  }, [list, reveal]);
  const rows = list.getVirtualItems();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={scroller} className="listing scroll" aria-label={label} tabIndex={0}>
      <div style={{ height: list.getTotalSize(), paddingTop: rows[0]?.start, lineHeight: `${LINE_HEIGHT}px` }}>
        {rows.map(({ index }) => (
          <div key={index} style={{ height: LINE_HEIGHT }}>
            {children(index)}
          </div>
        ))}
      </div>
    </section>
  );
}
