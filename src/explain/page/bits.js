// An instruction's bit fields, and what it becomes when one bit is flipped.

function flippedText({text, flips}, bit) {
  if (!flips[bit]) return 'no instruction that wavecc knows';
  const [front, back, middle] = flips[bit];
  const changed = text.slice(0, front) + middle + text.slice(text.length - back);
  return changed === text ? `${text} (this instruction ignores that bit)` : changed;
}

function flip(anatomy, bit, node) {
  const wasFlipped = node.getAttribute('aria-pressed') === 'true';
  for (const other of [...byId('bits').querySelectorAll('[aria-pressed="true"]'), ...wasFlipped ? [] : [node]]) {
    other.setAttribute('aria-pressed', other.getAttribute('aria-pressed') !== 'true');
    other.textContent = 1 - other.textContent;
  }
  byId('flipped').textContent = wasFlipped ? '' : `With bit ${bit} flipped: ${flippedText(anatomy, bit)}`;
}

function bitButton(anatomy, bit, digit) {
  const node = button(digit, () => flip(anatomy, bit, node));
  node.id = `bit-${bit}`;
  node.title = `Flip bit ${bit}`;
  node.setAttribute('aria-pressed', false);
  return node;
}

function drawDword(anatomy, {value, fields}, position) {
  const diagram = element('div', 'diagram');
  const table = element('table', '');
  fields.forEach(([name, first, width, bits, meaning], index) => {
    const low = 32 * position + first;
    const high = low + width - 1;
    const digits = [...bits.toString(2).padStart(width, '0')].map((digit, place) => bitButton(anatomy, high - place, digit));
    const box = element('span', '', ...digits, `\n${name}`);
    const label = element('td', '', name);
    box.style.color = label.style.color = name === '-' ? 'var(--faint)' : `var(--field${index % 6})`;
    diagram.append(box);
    const cell = (text) => element('td', '', text);
    if (name !== '-') table.append(element('tr', '', cell(width === 1 ? low : `${high}:${low}`), label, cell(bits), cell(meaning)));
  });
  return element('div', '', `0x${value.toString(16).toUpperCase().padStart(8, '0')}`, diagram, table);
}

function drawBits(anatomy, origin) {
  const flipped = element('p', '');
  flipped.id = 'flipped';
  byId('bits').replaceChildren(
      element('p', '', element('b', '', anatomy.text), ` \u2014 ${anatomy.meaning}`),
      element('p', '', `${anatomy.layout}: ${anatomy.reason}`),
      origin,
      flipped,
      element('div', 'dwords', ...anatomy.dwords.map((dword, position) => drawDword(anatomy, dword, position))));
}
