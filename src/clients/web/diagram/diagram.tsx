import '@xyflow/react/style.css';
import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import {
  Background,
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  getViewportForBounds,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  type Viewport,
} from '@xyflow/react';
import { type FocusEvent, type ReactNode, useMemo } from 'react';
import { useKept } from '../place.ts';
import { type Arrow, type Box, type Layout, layOut, type Point } from './layout.ts';
import './diagram.css';

/** Below this, names cannot be read, so a larger diagram is left to be panned. */
const MIN_FIT = 0.6;
const COLORS = { plain: 'var(--arrow)', cycle: 'var(--cycle-line)', closing: 'var(--bad)', chosen: 'var(--accent)' };

export interface DiagramBox extends Box {
  content: ReactNode;
}

export interface DiagramArrow extends Arrow {
  tone?: keyof typeof COLORS;
  label?: string;
  isDashed?: boolean;
  isFaded?: boolean;
  onClick?(): void;
}

interface Props {
  label: string;
  direction: 'TB' | 'LR';
  boxes: DiagramBox[];
  arrows: DiagramArrow[];
  /** The box to keep in view if not all fit. */
  focus?: string;
}

type BoxNode = Node<{ content: ReactNode }>;
type RoutedEdge = Edge<Layout['routes'][number]>;

/** Boxes and arrows, laid out and fitted to the space. The keyboard reaches the links and buttons in the boxes. */
export function Diagram({ label, direction, boxes, arrows, focus }: Props): ReactNode {
  const { ref, width, height } = useElementSize<HTMLElement>();
  const scheme = useComputedColorScheme();
  const shape = JSON.stringify([
    boxes.map(({ id, width, height }) => ({ id, width, height })),
    arrows.map(({ from, to, isBackward }) => ({ from, to, isBackward })),
  ]);
  const layout = useMemo(() => layOut(...(JSON.parse(shape) as [Box[], Arrow[]]), direction), [shape, direction]);

  const centredOn = (id: string | undefined, zoom: number): Viewport | undefined => {
    const [box, corner] = [boxes.find((each) => each.id === id), layout.corners.get(id ?? '')];
    if (!box || !corner) return undefined;
    return {
      zoom,
      x: width / 2 - (corner.x + box.width / 2) * zoom,
      y: height / 2 - (corner.y + box.height / 2) * zoom,
    };
  };
  const whole = getViewportForBounds(layout.bounds, width, height, 0.1, 1, '32px');
  const fitted = whole.zoom >= MIN_FIT ? whole : (centredOn(focus, MIN_FIT) ?? whole);
  // The user's panning holds for this layout, and another is fitted.
  const [viewport, setViewport] = useKept(`viewport of ${direction} ${shape}`, fitted);

  function bringIntoView({ target, currentTarget }: FocusEvent<HTMLElement>): void {
    const [inner, outer] = [target.getBoundingClientRect(), currentTarget.getBoundingClientRect()];
    const isInside =
      inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
    const centred = centredOn(target.closest<HTMLElement>('[data-id]')?.dataset.id, viewport.zoom);
    if (!isInside && centred && target.matches(':focus-visible')) setViewport(centred);
  }

  const nodes = boxes.map(
    ({ id, width, height, content }): BoxNode => ({
      id,
      type: 'box',
      position: layout.corners.get(id) as Point,
      width,
      height,
      measured: { width, height },
      data: { content },
    }),
  );
  const edges = arrows.map(
    ({ from, to, tone = 'plain', label, isDashed, isFaded, onClick }, at): RoutedEdge => ({
      id: String(at),
      type: 'routed',
      source: from,
      target: to,
      label,
      data: layout.routes[at],
      className: [isFaded && 'faded', onClick && 'clickable'].filter(Boolean).join(' '),
      style: {
        stroke: COLORS[tone],
        strokeWidth: { plain: 1.3, cycle: 1.3, closing: 1.8, chosen: 2.5 }[tone],
        strokeDasharray: isDashed ? '5 4' : undefined,
      },
      markerEnd: {
        type: MarkerType.ArrowClosed,
        color: COLORS[tone],
        width: 22,
        height: 22,
        markerUnits: 'userSpaceOnUse',
      },
    }),
  );

  return (
    <section ref={ref} className="diagram" aria-label={label} onFocus={bringIntoView}>
      {width > 0 && (
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          viewport={viewport}
          onViewportChange={setViewport}
          onEdgeClick={(_, { id }) => arrows[Number(id)]?.onClick?.()}
          forceColorMode={scheme}
          minZoom={0.1}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          zoomOnDoubleClick={false}
          panActivationKeyCode={null}
        >
          <Background gap={20} />
          <Controls showInteractive={false} />
        </ReactFlow>
      )}
    </section>
  );
}

const NODE_TYPES = {
  // React Flow draws no edge to a node without handles, though the routes here do not use them.
  box: ({ data }: NodeProps<BoxNode>): ReactNode => (
    <>
      <Handle type="target" position={Position.Top} />
      {data.content}
      <Handle type="source" position={Position.Bottom} />
    </>
  ),
};

const EDGE_TYPES = {
  routed: ({ data, style, markerEnd, label }: EdgeProps<RoutedEdge>): ReactNode =>
    data && (
      <BaseEdge path={data.path} labelX={data.middle.x} labelY={data.middle.y} {...{ style, markerEnd, label }} />
    ),
};
