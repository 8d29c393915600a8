import { Graph, layout } from '@dagrejs/dagre';

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  id: string;
  width: number;
  height: number;
}

export interface Arrow {
  from: string;
  to: string;
  /** Whether it is the one to run against the direction of the layers, where a cycle means that one must. */
  isBackward?: boolean;
}

export interface Layout {
  bounds: Point & { width: number; height: number };
  /** The top left corner of each box, by its id. */
  corners: Map<string, Point>;
  /** For each arrow in turn, an SVG path and its middle. */
  routes: { path: string; middle: Point }[];
}

/** Puts boxes in layers, so that arrows run down or to the right. */
export function layOut(boxes: Box[], arrows: Arrow[], direction: 'TB' | 'LR'): Layout {
  const graph = new Graph({ multigraph: true });
  const spacing =
    direction === 'TB' ? { nodesep: 20, ranksep: 64, edgesep: 24 } : { nodesep: 10, ranksep: 72, edgesep: 6 };
  graph.setGraph({ rankdir: direction, ...spacing });
  // By number, since dagre keeps its nodes in a plain object and a folder can be called `constructor`.
  const numbers = new Map(boxes.map(({ id }, at) => [id, `n${at}`]));
  const numberOf = (id: string): string => numbers.get(id) as string;
  for (const { id, width, height } of boxes) graph.setNode(numberOf(id), { width, height });
  const edges = arrows.map(({ from, to, isBackward }, at) => ({
    v: numberOf(isBackward ? to : from),
    w: numberOf(isBackward ? from : to),
    name: `e${at}`,
  }));
  // dagre stacks neighbours in the reverse order of their edges.
  for (const edge of edges.toReversed()) graph.setEdge(edge, {});
  layout(graph);

  const corner = ({ id, width, height }: Box): Point => {
    const { x, y } = graph.node(numberOf(id));
    return { x: x - width / 2, y: y - height / 2 };
  };
  const routes = edges.map((edge, at) => {
    const points: Point[] = graph.edge(edge).points;
    if (direction === 'LR') attachToSides(points, graph.node(edge.v), graph.node(edge.w));
    if (!arrows[at]?.isBackward) return route(points);
    // Side to side, it would otherwise lie on the arrow that runs the other way.
    return route(points.map(({ x, y }) => ({ x, y: direction === 'LR' ? y + 9 : y })).reverse());
  });
  // The size that dagre gives leaves out the arrows that swing past the boxes.
  const { width, height } = graph.graph();
  const points: Point[] = [
    { x: 0, y: 0 },
    { x: width, y: height },
    ...edges.flatMap((edge) => graph.edge(edge).points),
  ];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const bounds = { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  return { bounds, corners: new Map(boxes.map((box) => [box.id, corner(box)])), routes };
}

/** dagre aims at a box's centre, which in a tight column takes an arrow through the neighbours. */
function attachToSides(points: Point[], from: Point & Box, to: Point & Box): void {
  const way = Math.sign(to.x - from.x);
  const [start, end] = [from.x + (way * from.width) / 2, to.x - (way * to.width) / 2];
  const between = points.length > 3 ? points.slice(1, -1) : [];
  const ends = (x: number, y: number, lead: number): Point[] => [
    { x, y },
    { x: x + lead, y },
  ];
  points.splice(
    0,
    points.length,
    ...ends(start, from.y, way * 32),
    ...between,
    ...ends(end, to.y, -way * 32).reverse(),
  );
}

/** A smooth line from the first point to the last, which bends towards those between. */
function route(points: Point[]): Layout['routes'][number] {
  const coordinates = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const halfway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const at = (index: number): Point => points[index] as Point;
  const last = points.length - 1;
  const bends = points
    .slice(1, -1)
    .map((bend, index) => `Q${coordinates(bend)} ${coordinates(halfway(bend, at(index + 2)))}`);
  const half = Math.floor(last / 2);
  return {
    path: `M${coordinates(at(0))}L${coordinates(halfway(at(0), at(1)))}${bends.join('')}L${coordinates(at(last))}`,
    middle: halfway(at(half), halfway(halfway(at(Math.max(half - 1, 0)), at(half + 1)), at(half))),
  };
}
