// Reading the tables. Every number in them was worked out by the builder: this only adds patches up.

const TABLES = JSON.parse(document.getElementById("tables").textContent);

// For each key a patch has a number to add, a patch of what is inside, or a list of one value to set.
function patched(value, patch) {
  const result = { ...value };
  for (const [key, change] of Object.entries(patch)) {
    if (Array.isArray(change)) result[key] = change[0];
    else if (typeof change === "number") result[key] = (result[key] || 0) + change;
    else if (result[key]) result[key] = patched(result[key], change);
  }
  return result;
}

// Without the keys that a patch has taken away.
function entries(object) {
  return Object.entries(object).filter(([, value]) => value !== null);
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function switchesOf(entry) {
  return Object.keys(TABLES.switches).filter((id) => TABLES.switches[id].entry === entry);
}

// The switch for an effect that is on: in its form, and at the highest level that it has reached.
function switchFor(lasting) {
  const ids = switchesOf(lasting.entry).filter((id) => TABLES.switches[id].form === (lasting.form || ""));
  return ids.filter((id) => TABLES.switches[id].level <= (lasting.level || 1)).pop() || ids[0];
}

const views = new Map();

function viewOf(state) {
  const on = state.on.map(switchFor);
  const ids = Object.keys(TABLES.switches).filter((id) => on.includes(id));
  if (!views.has(ids.join())) {
    const own = ids.filter((id) => !TABLES.switches[id].is_condition);
    const patches = [
      ...own.map((id) => TABLES.switches[id].patch),
      ...TABLES.pairs.filter((pair) => pair.switches.every((id) => own.includes(id))).map((pair) => pair.patch),
      ...ids.filter((id) => !own.includes(id)).map((id) => TABLES.switches[id].patch),
    ];
    views.set(ids.join(), patches.reduce(patched, TABLES.base));
  }
  return views.get(ids.join());
}

// A turn's history has, for each thing done, the steps that it counts as.
function answerTo(question, history) {
  let answer = 0;
  for (const done of history) {
    const [step, ...marks] = done.steps.map((name) => TABLES.steps[name]);
    if (step.clears.includes(question)) answer = 0;
    if ([step, ...marks].some((each) => each.adds.includes(question))) answer += 1;
  }
  return answer;
}

function patchForTheTurn(tree, history) {
  while ("asks" in tree) tree = tree.then[Math.min(answerTo(tree.asks, history), tree.then.length - 1)];
  return tree;
}

function moveOf(deed, way, choice, history) {
  const chosen = [deed.grips[choice.grip], ...(choice.cases || []).map((place) => deed.cases[place])];
  const patches = [way.patch, ...chosen.filter(Boolean).map((each) => each.patch)];
  return [...patches, patchForTheTurn(TABLES.trees[way.turn], history)].reduce(patched, deed.move);
}

function againstEachArmor(onDice, bonus) {
  return Object.entries(TABLES.armors).map(([name, rows]) => {
    const row = rows[Math.max(0, Math.min(rows.length - 1, bonus - TABLES.lowest_bonus))];
    const last = row.length - 1;
    const dozens = Math.max(0, Math.ceil((onDice - last) / 12));
    return [name, Math.max(0, row[Math.max(0, onDice - 12 * dozens)] + dozens * (row[last] - row[last - 12]))];
  });
}
