// The control-flow graph. Blocks stand in address order; forward branches run down the right, and loops up the left.

const BOX = {width: 76, height: 26, step: 46, lane: 7, margin: 10};
const topOf = (block) => BOX.margin + block * BOX.step;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(byId('graph').namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Edges to one block share a lane, and others only if they never pass one another. Short ones get the inner lanes.
function assignLanes(edges) {
  const spans = new Map();
  for (const {from, to} of edges) {
    const {first, last} = spans.get(to) ?? {first: to, last: to};
    spans.set(to, {to, first: Math.min(first, from), last: Math.max(last, from)});
  }
  const lanes = [];
  const laneOf = new Map();
  for (const span of [...spans.values()].sort((a, b) => a.last - a.first - (b.last - b.first))) {
    let lane = 0;
    while (lanes[lane]?.some(({first, last}) => first < span.last && span.first < last)) ++lane;
    (lanes[lane] ??= []).push(span);
    laneOf.set(span.to, lane);
  }
  return {laneOf, width: BOX.margin + (lanes.length + 1) * BOX.lane};
}

function drawGraph(blocks, choose) {
  const edges = blocks.flatMap(({successors}, from) => successors.map((to) => ({from, to})));
  const loops = assignLanes(edges.filter(({from, to}) => to <= from));
  const skips = assignLanes(edges.filter(({from, to}) => to > from + 1));
  const left = loops.width;
  const route = ({from, to}) => {
    if (to === from + 1) return `M${left + BOX.width / 2},${topOf(from) + BOX.height} V${topOf(to)} m-4,-6 l4,6 l4,-6`;
    const [side, x, {laneOf}] = to > from ? [1, left + BOX.width, skips] : [-1, left, loops];
    const lane = x + side * (laneOf.get(to) + 2) * BOX.lane;
    return `M${x},${topOf(from) + BOX.height - 6} H${lane} V${topOf(to) + 6} H${x} m${6 * side},-4 l${-6 * side},4 l${6 * side},4`;
  };
  const graph = byId('graph');
  graph.replaceChildren();
  graph.setAttribute('width', left + BOX.width + skips.width);
  graph.setAttribute('height', topOf(blocks.length));
  for (const edge of edges) {
    graph.append(shape('path', {d: route(edge), class: edge.to <= edge.from ? 'back' : '', 'data-ends': `${edge.from} ${edge.to}`}));
  }
  blocks.forEach(({first, end}, block) => {
    const node = shape('g', {tabindex: 0, role: 'button'},
        shape('title', {}, `Block ${block}, ${end - first} instructions`),
        shape('rect', {x: left, y: topOf(block), width: BOX.width, height: BOX.height, rx: 4}),
        shape('text', {x: left + BOX.width / 2, y: topOf(block) + 17}, `B${block}: ${end - first}`));
    node.addEventListener('click', () => choose(first));
    node.addEventListener('keydown', (event) => event.key === 'Enter' && choose(first));
    graph.append(node);
  });
}

// Marks the block of an instruction, and the edges that meet it.
function markBlock(index) {
  const graph = byId('graph');
  const block = shown.blocks.findIndex(({first, end}) => index >= first && index < end);
  for (const node of graph.querySelectorAll('.current')) node.classList.remove('current');
  if (block < 0) return;
  for (const node of [graph.querySelectorAll('g')[block], ...graph.querySelectorAll(`[data-ends~="${block}"]`)]) {
    node.classList.add('current');
  }
  reveal(graph.parentElement, topOf(block), BOX.height);
}
