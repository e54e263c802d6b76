// Keeps the panes and the controls pointing at the same code.

const [sourcePane, irPane, codePane] = ['source', 'ir', 'code'].map(byId);
const NO_FUNCTION = {summary: 'No device code', code: [], blocks: [], ir: [], stages: []};
const [OFFSET, ANATOMY, ORIGIN, VGPRS, SGPRS] = [0, 1, 2, 3, 4];  // of an instruction
const fileOf = (place) => parseInt(place);
const hasPlace = ({code}, place) => code.some((line) => origins[line[ORIGIN]].includes(place));
let shownFile;

function showFile(file) {
  shownFile = byId('file').selectedIndex = file;
  const clocks = isRecorded() ? clocksByPlace() : new Map();
  const lines = data.files[file].text.replace(/\r?\n$/, '').split(/\r?\n/);
  fillPane(sourcePane, lines.map((text, index) => {
    const place = placeOf(file, index + 1);
    return [[place], element('span', 'gutter', index + 1), ...shareCells(clocks.get(place)), text];
  }));
}

// The innermost place that is in the file on show, or else in the page's own file, or else in any.
function bestPlace(places) {
  const innermostIn = (file) => places.findLast((place) => fileOf(place) === file);
  return innermostIn(shownFile) ?? innermostIn(0) ?? places.at(-1);
}

function showInstruction(row) {
  markBlock(Number(row?.dataset.index ?? -1));
  if (!row) return byId('bits').replaceChildren();
  const nameOf = (place) => place.replace(/^\d+/, (file) => data.files[file].path.split('/').at(-1));
  const links = placesOf(row).flatMap((place) => [' \u203a ', button(nameOf(place), () => link(place, row))]);
  drawBits(target.anatomies[shown.code[row.dataset.index][ANATOMY]], element('p', 'origin', ...links.slice(1)));
}

// Marks all that belongs to a place. `row` becomes current, and in each other pane the first row of that place.
function link(place, row) {
  if (place && fileOf(place) !== shownFile) showFile(fileOf(place));
  mark('linked', place);
  for (const pane of [sourcePane, irPane, codePane]) {
    setCurrent(pane, pane === row?.parentElement ? row : pane.querySelector('.linked'));
  }
  for (const caller of sourcePane.querySelectorAll('.caller')) caller.classList.remove('caller');
  for (const other of placesOf(row)) rowsAt(other, sourcePane)[0]?.classList.toggle('caller', other !== place);
  showInstruction(currentRow(codePane));
}

function select(row) {
  if (!row) return;
  const place = bestPlace(placesOf(row));
  if (row.parentElement === sourcePane && !hasPlace(shown, place)) {
    const owner = target.functions.findIndex((other) => hasPlace(other, place));
    if (owner >= 0) showFunction(owner);
  }
  link(place, row);
}

function showFunction(index) {
  byId('function').selectedIndex = index;
  shown = target.functions[index] ?? NO_FUNCTION;
  history.replaceState({target: target.name, symbol: shown.symbol}, '');
  const most = (column) => shown.code.reduce((largest, line) => Math.max(largest, line[column]), 0);
  const [mostVgprs, mostSgprs] = [most(VGPRS), most(SGPRS)];
  byId('summary').textContent = shown.summary;
  byId('peak').textContent = `Peak: ${mostVgprs} live VGPRs`;
  byId('peak').onclick = () => select(codePane.children[shown.code.findIndex((line) => line[VGPRS] === mostVgprs)]);
  const branchTargets = new Map(shown.blocks.map(({end, successors}) => [end - 1, successors.at(-1)]));
  fillPane(codePane, shown.code.map(([offset, anatomy, origin, vgprs, sgprs], line) => [
    origins[origin],
    element('span', 'gutter', offset.toString(16)),
    barCell('live', vgprs, vgprs / (mostVgprs || 1)),
    barCell('live', sgprs, sgprs / (mostSgprs || 1)),
    ...shareCells(clocksAt.get(shown.address + offset)),
    target.anatomies[anatomy].text.replace(/^(s_c?branch\w*) \d+$/, `$1 B${branchTargets.get(line)}`),
  ]));
  shown.blocks.forEach(({first}, block) => codePane.children[first].prepend(element('div', 'label', `B${block}:`)));
  listStages();
  drawGraph(shown.blocks, (line) => select(codePane.children[line]));
}

// Stays at the current source line if the function has code of it, and otherwise goes to its first line.
function chooseFunction(index, place = placesOf(currentRow(sourcePane))[0]) {
  showFunction(index);
  if (hasPlace(shown, place)) return link(place);
  const first = codePane.querySelector('.row:not([data-places=""])');
  if (first) link(placesOf(first)[0], first);
  else select(codePane.children[0]);
}

function chooseTarget(name, symbol) {
  const place = placesOf(currentRow(sourcePane))[0];
  target = data.targets.find((each) => each.name === name) ?? data.targets[0];
  byId('target').value = target.name;
  byId('function').replaceChildren(...target.functions.map((each) => new Option(each.name, each.symbol)));
  byId('run-section').hidden = byId('run-divider').hidden = !isRecorded();
  showFile(shownFile ?? 0);
  chooseFunction(Math.max(target.functions.findIndex((each) => each.symbol === symbol), 0), place);
}

function goToStep() {
  const address = showStep();
  const index = target.functions.findLastIndex(
      (each) => address >= each.address && address <= each.address + each.code.at(-1)[OFFSET]);
  if (target.functions[index] !== shown) showFunction(index);
  select(codePane.children[shown.code.findIndex((line) => shown.address + line[OFFSET] === address)]);
}

function moveByKey(pane, event) {
  const steps = {ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity};
  if (!(event.key in steps)) return;
  event.preventDefault();
  const current = Number(currentRow(pane)?.dataset.index ?? -1);
  select(pane.children[Math.max(0, Math.min(pane.children.length - 1, current + steps[event.key]))]);
}

const listen = (id, kind, action) => byId(id).addEventListener(kind, action);
for (const pane of [sourcePane, irPane, codePane]) {
  listen(pane.id, 'mouseover', (event) => mark('hovered', bestPlace(placesOf(event.target.closest('.row')))));
  listen(pane.id, 'mouseleave', () => mark('hovered'));
  listen(pane.id, 'click', (event) => select(event.target.closest('.row')));
  listen(pane.id, 'keydown', (event) => moveByKey(pane, event));
}
document.querySelectorAll('.divider').forEach(makeDraggable);
listen('target', 'change', () => chooseTarget(byId('target').value, shown.symbol));
listen('function', 'change', () => chooseFunction(byId('function').selectedIndex));
listen('file', 'change', () => showFile(byId('file').selectedIndex));
listen('stage', 'change', showStage);
listen('earlier-pass', 'click', () => stepStage(-1));
listen('later-pass', 'click', () => stepStage(1));
listen('step', 'input', goToStep);
listen('format', 'change', showStep);
listen('step-back', 'click', () => goToStep(byId('step').stepDown()));
listen('step-on', 'click', () => goToStep(byId('step').stepUp()));
listen('theme', 'click', () => document.documentElement.classList.toggle('dark'));
document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);

document.title = byId('path').textContent = data.files[0].path;
byId('target').replaceChildren(...data.targets.map(({name}) => new Option(name)));
byId('file').replaceChildren(...data.files.map(({path}) => new Option(path)));
// After Back, the page starts where it was left. The controls have autocomplete="off", so the browser leaves them be.
const left = history.state;
chooseTarget(left?.target, left?.symbol);
if (recording) {
  byId('step').max = recording.steps.length - 1;
  if (left) showStep();
  else goToStep();
}
