// The recorded launch: its profile, and one wave's registers before each of its instructions.

const recording = data.recording;
const isRecorded = () => recording !== null && target.name === recording.target;
const allClocks = recording?.profile.reduce((sum, [, , clocks]) => sum + clocks, 0);
const clocksAt = new Map(recording?.profile.map(([address, , clocks]) => [address, clocks]));

// A line's clocks include those of what it calls.
function clocksByPlace() {
  const sums = new Map();
  for (const {address, code} of target.functions) {
    for (const [offset, , origin] of code) {
      for (const place of new Set(origins[origin])) sums.set(place, (sums.get(place) ?? 0) + (clocksAt.get(address + offset) ?? 0));
    }
  }
  return sums;
}

// A cell, or none if there is no profile.
function shareCells(clocks) {
  if (!isRecorded()) return [];
  return [barCell('share', clocks ? `${(100 * clocks / allClocks).toFixed(1)}%` : '', (clocks ?? 0) / allClocks)];
}

function valueText(bits) {
  const format = byId('format').value;
  if (bits === recording.poison) return '?';
  if (format === 'hex') return bits.toString(16).padStart(8, '0');
  if (format === 'int') return `${bits | 0}`;
  return `${Number(new Float32Array(new Uint32Array([bits]).buffer)[0].toPrecision(6))}`;
}

function drawRegisters(step) {
  const registers = {...recording.start};
  for (let earlier = 0; earlier < step; ++earlier) Object.assign(registers, recording.steps[earlier][2]);
  const isNew = (name) => step > 0 && name !== 'scc' && name in recording.steps[step - 1][2] ? 'new' : '';
  const names = Object.keys(registers).sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  const isVector = (name) => Array.isArray(registers[name]);
  const exec = BigInt(`0x${recording.steps[step][1]}`);
  const lanes = Array.from({length: recording.lanes}, (_, lane) => lane);
  const isActive = (lane) => (exec >> BigInt(lane) & 1n) === 1n;
  const row = (name, textOf) => {
    const cells = lanes.map((lane) => element('td', isActive(lane) ? '' : 'idle', textOf(lane)));
    const node = element('tr', isNew(name), element('th', '', name), ...cells);
    node.id = `lanes-${name}`;
    return node;
  };
  const scalarText = (name) => /^(exec|vcc)/.test(name) ? `0x${registers[name].toString(16)}` :
                               name === 'scc' ? registers[name] : valueText(registers[name]);
  const scalars = names.filter((name) => !isVector(name)).map((name) => element('span', isNew(name), `${name}=${scalarText(name)}`));
  const vectors = names.filter(isVector).map((name) => row(name, (lane) => valueText(registers[name][lane] ?? registers[name][0])));
  byId('registers').replaceChildren(
      element('p', 'scalars', ...scalars),
      element('table', '', row('lane', (lane) => lane), row('exec', (lane) => Number(isActive(lane))), ...vectors));
}

// Gives the address of the instruction that is about to run.
function showStep() {
  const step = byId('step').valueAsNumber;
  const total = `${recording.steps.length}${recording.is_cut_short ? ' recorded' : ''}`;
  byId('step-text').textContent = `block ${recording.block}, wave ${recording.wave}, before instruction ${step + 1} of ${total}`;
  drawRegisters(step);
  return recording.steps[step][0];
}
