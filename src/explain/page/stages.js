// The function after each pass, with what the pass changed.

// Values and blocks are numbered afresh in each text, so numbers do not count as changes.
const withoutNumbers = (text) => text.replace(/(%[sva]?|\bb)(\d+|\[\d+:\d+\])/g, '$1');

// Gives [sign, text] for each line of both texts, by their longest common subsequence. Past a size, the lines between
// the common start and the common end all count as changed.
function compareLines(before, after) {
  const MOST_CELLS = 16e6;
  const [old, fresh] = [before.map(withoutNumbers), after.map(withoutNumbers)];
  let [start, oldEnd, end] = [0, old.length, fresh.length];
  while (start < oldEnd && start < end && old[start] === fresh[start]) ++start;
  while (start < oldEnd && start < end && old[oldEnd - 1] === fresh[end - 1]) [oldEnd, end] = [oldEnd - 1, end - 1];
  const width = end - start + 1;
  const cells = (oldEnd - start + 1) * width;
  const common = new Uint16Array(cells <= MOST_CELLS ? cells : 0);
  const cell = (i, j) => (i - start) * width + j - start;
  for (let i = oldEnd - 1; common.length > 0 && i >= start; --i) {
    for (let j = end - 1; j >= start; --j) {
      common[cell(i, j)] =
          old[i] === fresh[j] ? common[cell(i + 1, j + 1)] + 1 : Math.max(common[cell(i + 1, j)], common[cell(i, j + 1)]);
    }
  }
  const lines = after.slice(0, start).map((text) => [' ', text]);
  for (let [i, j] = [start, start]; i < oldEnd || j < end;) {
    if (i < oldEnd && j < end && old[i] === fresh[j]) {
      lines.push([' ', after[j]]);
      [i, j] = [i + 1, j + 1];
    } else if (i < oldEnd && (j === end || !(common[cell(i + 1, j)] < common[cell(i, j + 1)]))) {
      lines.push(['-', before[i++]]);
    } else {
      lines.push(['+', after[j++]]);
    }
  }
  return lines.concat(after.slice(end).map((text) => [' ', text]));
}

// Choice 0 is the optimised IR, which is linked to the source. The passes follow it.
function showStage() {
  const pane = byId('ir');
  const stage = byId('stage').selectedIndex - 1;
  if (stage < 0) {
    byId('purpose').textContent = shown.stages.length === 0 && shown.ir.length > 0 ? 'too large to show each pass' : '';
    return fillPane(pane, shown.ir.map(([text, origin]) => [origins[origin], ` ${target.texts[text]}`]));
  }
  const linesAfter = (index) => shown.stages[Math.max(index, 0)][2].map((text) => target.texts[text]);
  const lines = compareLines(linesAfter(stage - 1), linesAfter(stage));
  byId('purpose').textContent = shown.stages[stage][1];
  fillPane(pane, lines.map(([sign, text]) => [[], `${sign} ${text}`]));
  lines.forEach(([sign], index) => sign !== ' ' && pane.children[index].classList.add(sign === '+' ? 'added' : 'removed'));
  const change = pane.querySelector('.added, .removed');
  if (change) reveal(pane, change.offsetTop, change.offsetHeight);
}

function listStages() {
  const passes = shown.stages.map(([pass], index) => new Option(`${index + 1}. ${pass}`));
  byId('stage').replaceChildren(new Option('optimised'), ...passes);
  showStage();
}

function stepStage(step) {
  const list = byId('stage');
  list.selectedIndex = (list.selectedIndex + step + list.length) % list.length;
  list.dispatchEvent(new Event('change'));
}
