// Keeping the state through a reload, and the code that carries it back to the builder.

const STORE = `nimblebuilder/${document.body.dataset.stamp}`;
const CARRIED = Object.keys(TABLES.start);

function freshState() {
  return { ...structuredClone(TABLES.start), turn: TABLES.counts_turns ? newTurn() : null, saveDue: 0, note: null };
}

function keptState() {
  try {
    return { ...freshState(), ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    return freshState();
  }
}

// False where the browser keeps nothing.
function keep(state) {
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}

// What is empty is left out, to keep the code short. An item or a coin that has run out is not.
function codeFor(state) {
  const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);
  const filled = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
  const lasting = (each) => each && { ...filled(each), ...(each.damage === 0 && { damage: 0 }) };
  const carried = Object.fromEntries(CARRIED.map((name) => [name, state[name]]));
  const text = JSON.stringify(filled({ ...carried, on: state.on.map(lasting), concentration: lasting(state.concentration) }));
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return `NB1.${btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}.`;
}
