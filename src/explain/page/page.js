// Draws the page from its JSON. All text goes in through text nodes, never as markup.
'use strict';

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const panes = ['source', 'ir', 'code'].map(byId);
let target;
let shown;  // the function, if the file has one

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(byId('graph').namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Each row is a source line's number (0 for none) and what to show.
function fillPane(pane, rows) {
  pane.replaceChildren();
  pane.removeAttribute('aria-activedescendant');
  rows.forEach(([line, ...children], index) => {
    const row = element('div', 'row', ...children);
    row.id = `${pane.id}-${index}`;
    row.setAttribute('role', 'option');
    Object.assign(row.dataset, {line, index});
    pane.append(row);
  });
}

function mark(className, line) {
  for (const row of document.querySelectorAll(`.row.${className}`)) row.classList.remove(className);
  if (line === '0') return;
  for (const row of document.querySelectorAll(`.row[data-line="${line}"]`)) row.classList.add(className);
}

function reveal(pane, row) {
  const top = row.offsetTop - pane.scrollTop;
  if (top < 0 || top + row.offsetHeight > pane.clientHeight) pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
}

function setCurrent(row) {
  const pane = row.parentElement;
  pane.querySelector('[aria-selected]')?.removeAttribute('aria-selected');
  row.setAttribute('aria-selected', 'true');
  pane.setAttribute('aria-activedescendant', row.id);
  reveal(pane, row);
  if (pane.id === 'code') showInstruction(Number(row.dataset.index));
}

// Makes a row current, and with it the first row of the same source line in each other pane.
function select(row) {
  if (!row) return;
  mark('linked', row.dataset.line);
  for (const pane of panes) {
    const current = pane === row.parentElement ? row : pane.querySelector('.linked');
    if (current) setCurrent(current);
  }
}

function drawDword({value, fields}, position) {
  const diagram = element('div', 'diagram');
  const table = element('table', '');
  fields.forEach(([name, first, width, bits, meaning], index) => {
    const box = element('span', '', `${bits.toString(2).padStart(width, '0')}\n${name}`);
    const label = element('td', '', name);
    box.style.color = label.style.color = name === '-' ? 'var(--faint)' : `var(--field${index % 6})`;
    diagram.append(box);
    const low = 32 * position + first;
    const cell = (text) => element('td', '', text);
    const range = width === 1 ? low : `${low + width - 1}:${low}`;
    if (name !== '-') table.append(element('tr', '', cell(range), label, cell(bits), cell(meaning)));
  });
  return element('div', '', `0x${value.toString(16).toUpperCase().padStart(8, '0')}`, diagram, table);
}

function showInstruction(index) {
  const {text, layout, reason, meaning, dwords} = target.anatomies[shown.code[index][1]];
  byId('bits').replaceChildren(
      element('p', '', element('b', '', text), ` \u2014 ${meaning}`),
      element('p', '', `${layout}: ${reason}`),
      element('div', 'dwords', ...dwords.map(drawDword)));
  byId('graph').querySelectorAll('g').forEach((node, block) => {
    const {first, end} = shown.blocks[block];
    if (node.classList.toggle('current', index >= first && index < end)) node.scrollIntoView({block: 'nearest'});
  });
}

// Blocks stand in address order. Forward branches curve to the right, and loops to the left.
function drawGraph(blocks) {
  const [left, width, height, step] = [45, 90, 26, 46];
  const top = (block) => 10 + block * step;
  const edge = (from, to) => {
    if (to === from + 1) return `M${left + width / 2},${top(from) + height} V${top(to)} m-4,-6 l4,6 l4,-6`;
    const side = to > from ? 1 : -1;
    const x = to > from ? left + width : left;
    const bend = x + side * Math.min(50, 20 + 5 * Math.abs(to - from));
    const [start, end] = [top(from) + height - 6, top(to) + 6];
    return `M${x},${start} C${bend},${start} ${bend},${end} ${x},${end} m${6 * side},-4 l${-6 * side},4 l${6 * side},4`;
  };
  const graph = byId('graph');
  graph.replaceChildren();
  graph.setAttribute('width', 2 * left + width - 6);
  graph.setAttribute('height', top(blocks.length));
  blocks.forEach(({first, end, successors}, block) => {
    for (const to of successors) graph.append(shape('path', {d: edge(block, to), class: to <= block ? 'back' : ''}));
    const label = `B${block}: ${end - first}`;
    const node = shape('g', {tabindex: 0, role: 'button'},
        shape('title', {}, `Block ${block}, ${end - first} instructions`),
        shape('rect', {x: left, y: top(block), width, height, rx: 4}),
        shape('text', {x: left + width / 2, y: top(block) + 17}, label));
    node.addEventListener('click', () => select(byId('code').children[first]));
    node.addEventListener('keydown', (event) => event.key === 'Enter' && select(byId('code').children[first]));
    graph.append(node);
  });
}

function liveCell(count, most) {
  const cell = element('span', 'gutter live', count);
  cell.style.setProperty('--share', `${100 * count / most}%`);
  return cell;
}

function showFunction() {
  shown = target.functions[byId('function').selectedIndex] ?? {summary: 'No device code', code: [], blocks: []};
  byId('summary').textContent = shown.summary;
  const most = (column) => shown.code.reduce((largest, line) => Math.max(largest, line[column]), 1);
  const [mostVgprs, mostSgprs] = [most(3), most(4)];
  const branchTargets = new Map(shown.blocks.map(({end, successors}) => [end - 1, successors.at(-1)]));
  fillPane(byId('code'), shown.code.map(([offset, anatomy, line, vgprs, sgprs], index) => {
    const text = target.anatomies[anatomy].text.replace(/^(s_c?branch\w*) \d+$/, `$1 B${branchTargets.get(index)}`);
    const address = element('span', 'gutter', offset.toString(16));
    return [line, address, liveCell(vgprs, mostVgprs), liveCell(sgprs, mostSgprs), text];
  }));
  const rows = byId('code').children;
  for (const {first} of shown.blocks.slice(1)) rows[first].classList.add('starts-block');
  drawGraph(shown.blocks);
  const line = byId('source').querySelector('[aria-selected]')?.dataset.line;
  select(byId('code').querySelector(`[data-line="${line}"]`) ?? rows[0]);
}

function fillChoices(list, items) {
  const chosen = list.value;
  list.replaceChildren(...items.map(({name}) => new Option(name, name, false, name === chosen)));
}

function showTarget() {
  target = data.targets[byId('target').selectedIndex];
  fillPane(byId('ir'), target.ir.map(([text, line]) => [line, ` ${text}`]));
  fillChoices(byId('function'), target.functions);
  showFunction();
}

function moveByKey(pane, event) {
  const steps = {ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity};
  if (!(event.key in steps)) return;
  event.preventDefault();
  const current = Number(pane.querySelector('[aria-selected]')?.dataset.index ?? -1);
  select(pane.children[Math.max(0, Math.min(pane.children.length - 1, current + steps[event.key]))]);
}

for (const pane of panes) {
  pane.addEventListener('mouseover', (event) => mark('hovered', event.target.closest('.row')?.dataset.line ?? '0'));
  pane.addEventListener('mouseleave', () => mark('hovered', '0'));
  pane.addEventListener('click', (event) => select(event.target.closest('.row')));
  pane.addEventListener('keydown', (event) => moveByKey(pane, event));
}
byId('target').addEventListener('change', showTarget);
byId('function').addEventListener('change', showFunction);
byId('theme').addEventListener('click', () => document.documentElement.classList.toggle('dark'));
document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);

document.title = byId('path').textContent = data.path;
const sourceLines = data.source.replace(/\r?\n$/, '').split(/\r?\n/);
fillPane(byId('source'), sourceLines.map((text, index) => [index + 1, element('span', 'gutter', index + 1), text]));
fillChoices(byId('target'), data.targets);
showTarget();
