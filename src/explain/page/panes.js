// The page's data, and lists of rows. All text goes in through text nodes, never as markup.
'use strict';

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
let target;
let shown;  // the function

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function button(text, action) {
  const node = element('button', '', text);
  node.type = 'button';
  node.addEventListener('click', action);
  return node;
}

// A place is a line of a file, as 'FILE:LINE'. An origin lists those of the inlined calls, and then the code's own.
const placeOf = (file, line) => `${file}:${line}`;
const origins = data.origins.map((origin) => origin.map(([file, line]) => placeOf(file, line)));

// Each row is its places, and what to show.
function fillPane(pane, rows) {
  const all = document.createDocumentFragment();
  rows.forEach(([places, ...children], index) => {
    const row = element('div', 'row', ...children);
    row.id = `${pane.id}-${index}`;
    row.setAttribute('role', 'option');
    Object.assign(row.dataset, {places: places.join(' '), index});
    all.append(row);
  });
  pane.replaceChildren(all);
  pane.removeAttribute('aria-activedescendant');
}

const placesOf = (row) => row?.dataset.places ? row.dataset.places.split(' ') : [];
const rowsAt = (place, within = document) => within.querySelectorAll(`.row[data-places~="${place}"]`);
const currentRow = (pane) => pane.querySelector('[aria-selected]');

function mark(className, place) {
  for (const row of document.querySelectorAll(`.row.${className}`)) row.classList.remove(className);
  for (const row of rowsAt(place)) row.classList.add(className);
}

// Scrolls the pane alone. scrollIntoView would move the whole page on a narrow screen.
function reveal(pane, top, height) {
  if (top < pane.scrollTop || top + height > pane.scrollTop + pane.clientHeight) pane.scrollTop = top - pane.clientHeight / 3;
}

function setCurrent(pane, row) {
  currentRow(pane)?.removeAttribute('aria-selected');
  pane.removeAttribute('aria-activedescendant');
  if (!row) return;
  row.setAttribute('aria-selected', 'true');
  pane.setAttribute('aria-activedescendant', row.id);
  reveal(pane, row.offsetTop, row.offsetHeight);
}

// A number over a bar of its share.
function barCell(className, text, share) {
  const cell = element('span', `gutter bar ${className}`, text);
  cell.style.setProperty('--share', `${100 * share}%`);
  return cell;
}

// A divider moves the boundary between the sections before and after it, by pointer or by arrow key.
function makeDraggable(divider) {
  const SMALLEST = 60;
  const KEY_STEP = 24;
  const isUpright = divider.getAttribute('aria-orientation') === 'vertical';
  const sides = [divider.previousElementSibling, divider.nextElementSibling];
  const sizeOf = (node) => node.getBoundingClientRect()[isUpright ? 'width' : 'height'];
  const moveBy = (wanted) => {
    const sections = [...divider.parentElement.children].filter((node) => !node.matches('.divider'));
    const sizes = new Map(sections.map((node) => [node, sizeOf(node)]));
    const [before, after] = sides.map(sizeOf);
    const distance = Math.max(SMALLEST - before, Math.min(after - SMALLEST, wanted));
    sizes.set(sides[0], before + distance).set(sides[1], after - distance);
    for (const [node, size] of sizes) node.style.setProperty('--size', size);
  };
  divider.addEventListener('pointerdown', (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener('pointermove', (event) => {
    const {left, top} = divider.getBoundingClientRect();
    if (divider.hasPointerCapture(event.pointerId)) moveBy(isUpright ? event.clientX - left : event.clientY - top);
  });
  divider.addEventListener('keydown', (event) => {
    const direction = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[event.key];
    if (direction) moveBy(direction * KEY_STEP);
  });
}
