// Bringing the page up to date with the state.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// What the player has picked in a row that is open.
function choiceIn(row) {
  const value = (name) => one(`[name=${name}]`, row)?.value;
  const number = (name) => Math.max(0, Math.floor(Number(value(name)))) || 0;
  const cases = all("[name=case]:checked", row).map((box) => Number(box.value));
  const picks = { way: value("way"), grip: value("grip"), starts: value("starts"), onAnother: value("starts") === "" };
  return { ...picks, cases, amount: number("amount"), feet: number("feet") };
}

function poolInWords(state, id, pool) {
  const { name } = TABLES.pools[pool];
  return `${name === TABLES.names[id] ? "" : `${name}: `}${leftOf(state, pool)} left`;
}

function showDeed(state, row) {
  const id = row.dataset.deed;
  row.hidden = !viewOf(state).deeds[id];
  if (row.hidden) return;
  const { deed, move, way, feet, refused } = plan(state, id, choiceIn(row));
  const stacks = move.swing?.is_attack ? stacksInWords(stacksOf(move.swing, 0)) : "";
  const rushed = move.target_advantage ? `targets save with ${move.target_advantage + 1} d20s` : "";
  const counts = way.costs.map(([pool]) => poolInWords(state, id, pool));
  const item = [way.uses_up, move.fires].find((key) => key in TABLES.items);
  const status = refused || [stacks, rushed, ...counts, item && `${countOf(state, item)} left`].filter(Boolean).join(" · ");
  setText(one(".figures", row), figuresOf(move));
  setText(one(".gist", row), deed.gist);
  setText(one(".status", row), status);
  setText(one(".cost", row), costOf(move, feet));
  one(".go", row).setAttribute("aria-description", refused);
  row.classList.toggle("refused", Boolean(refused));
  row.classList.toggle("warned", Boolean(stacks || rushed));
}

function field(words, input) {
  return element("label", "field", element("span", "", words), input);
}

function picker(name, words, options) {
  const select = element("select", "", ...options.map(([value, text]) => new Option(text, value)));
  select.name = name;
  return field(words, select);
}

function input(name, type, value) {
  return Object.assign(element("input", ""), { name, type, value }, type === "number" && { min: 1, inputMode: "numeric" });
}

// The choices of a row are made when it opens, and forgotten when it closes.
function showChoices(state, row) {
  const isOpen = one("details", row).open;
  const deed = isOpen && viewOf(state).deeds[row.dataset.deed];
  if (!deed) return one(".choices", row).replaceChildren();
  const { move, ways, grips, cases } = deed;
  const starts = entries(move.starts).map(([name]) => [name, entries(move.starts).length > 1 ? name : "Me"]);
  if (move.for_others) starts.push(...(starts.length ? [] : [["me", "Me"]]), ["", "Someone else"]);
  const isATrade = ways.some((way) => way.gains.length);
  const payments = [...(isATrade ? [] : [["", "As usual"]]), ...ways.map((way, place) => [place, way.label || "Its own uses"])];
  const fields = [
    ways.length > 1 && picker("way", "Pay with", payments),
    grips.length > 0 && picker("grip", "How", [["", "As usual"], ...grips.map((grip, place) => [place, grip.label])]),
    starts.length > 1 && picker("starts", "For", starts),
    ways.some((way) => way.costs.some(([, cost]) => !cost)) && field("Spend", input("amount", "number", 1)),
    move.takes === "move" && move.feet > 0 && field("Feet", input("feet", "number", move.feet)),
    ...cases.map((each, place) => field(each.label, input("case", "checkbox", place))),
  ];
  one(".choices", row).replaceChildren(...fields.filter(Boolean));
}

// Whether only the player can say how it is done.
function needsAChoice(deed) {
  return entries(deed.move.starts).length > 1 || deed.ways.some((way) => way.gains.length || way.costs.some(([, cost]) => !cost));
}

function showPool(state, row) {
  const pool = row.dataset.pool;
  const [size, left] = [sizeOf(state, pool), leftOf(state, pool)];
  row.hidden = !size && !left;
  setText(one(".left", row), `${left} of ${size} left`);
  const pips = one(".pips", row);
  if (!pips) return (one("input", row).value = left);
  while (pips.children.length < Math.max(size, left)) {
    const pip = input("", "checkbox", "");
    pip.setAttribute("aria-label", `${TABLES.pools[pool].name}: spend ${pips.children.length + 1}`);
    pips.append(pip);
  }
  all("input", pips).forEach((pip, place) => {
    pip.hidden = place >= Math.max(size, left);
    pip.checked = place < size - left;
  });
}

function showSwitch(state, row) {
  const lasting = state.on.find((each) => each.entry === row.dataset.switch);
  const control = one("input, select", row);
  if (control.type === "checkbox") control.checked = Boolean(lasting);
  else control.value = lasting ? switchFor(lasting) : "";
}

function showCheck(state, tile) {
  const check = viewOf(state).checks[tile.dataset.check];
  tile.hidden = !check;
  if (!check) return;
  const stacks = netStacks(check.stacks, 0, false);
  setText(one("b", tile), TABLES.rolls_under ? String(check.added.flat) : bonusInWords(check.added));
  setText(one("small", tile), check.fails ? "fails" : stacksInWords(stacks));
}

function showRunning(state) {
  const chip = (name, seconds, end) => {
    const made = button([name, timeInWords(seconds)].filter(Boolean).join(" · "), () => step(end, name));
    made.setAttribute("aria-label", `End ${name}`);
    return made;
  };
  const chips = state.on.map((lasting) => {
    const { name, entry } = TABLES.switches[switchFor(lasting)];
    const isGraded = !lasting.form && switchesOf(entry).length > 1;
    const end = (next) => endEffects(next, (each) => each.entry === entry);
    const words = isGraded ? `${name} ${lasting.level || 1}` : name;
    return chip(lasting.concentrated ? `${words} · concentrating` : words, lasting.seconds, end);
  });
  if (state.concentration && !state.on.some((each) => each.concentrated)) {
    chips.push(chip(`${concentratedOn(state)} · concentrating`, state.concentration.seconds, loseConcentration));
  }
  one("#running").replaceChildren(...chips);
}

// What may follow from the latest step, or has to.
function followUps(state) {
  const { riders = [], rolls = [], hit, kept } = state.note || {};
  const found = riders.map((rider) => [`+ ${rider.name} ${diceInWords(rider.dice)}`, (next) => addRider(next, rider.key)]);
  for (const [id, deed] of hit ? entries(viewOf(state).deeds) : []) {
    if (deed.move.swing?.follows_a_hit && !plan(state, id).refused) found.push([`+ ${TABLES.names[id]}`, (next) => addToTheHit(next, id)]);
  }
  const healing = sum(rolls.filter((roll) => roll.heals).map((roll) => Math.max(0, roll.total)));
  if (healing && !kept) found.push([`Heal me by ${healing}`, (next) => ((next.note.kept = true), heal(next, healing))]);
  if (state.saveDue) {
    const settle = (passed) => (next) => (note(next, "Concentration"), settleConcentration(next, passed));
    const roll = (next) => settleConcentration(next, passes(doCheck(next, TABLES.concentration_check, nextRoll()), state.saveDue));
    found.push(["Roll to concentrate", roll], ["Passed", settle(true)], ["Failed", settle(false)]);
  }
  if (isDying(state)) {
    const mark = (passed) => (next) => (note(next, TABLES.dying.name), tally(next, next.passes + passed, next.failures + 1 - passed));
    found.push([`Roll: ${TABLES.dying.name}`, (next) => rollToLive(next, nextRoll())], ["Passed", mark(1)], ["Failed", mark(0)]);
  }
  return found.map(([words, change]) => button(words, () => step(change)));
}

// The hit stays in view, with what is added to it.
function addToTheHit(state, id) {
  const hit = state.note;
  doDeed(state, id);
  const added = state.note.rolls.map((roll) => ({ ...roll, label: state.note.title }));
  state.note = { ...hit, hit: false, rolls: [...hit.rolls, ...added], lines: [...hit.lines, ...state.note.lines] };
}

function showResult(title, parts, buttons) {
  one("#result").hidden = !title;
  one("#result-text").replaceChildren(element("h2", "", title), ...parts);
  one("#follow-ups").replaceChildren(...buttons);
}

function showNote(state) {
  const due = [state.saveDue && `Concentration save: DC ${state.saveDue}.`, standingInWords(state)].filter(Boolean);
  const { title, lines, rolls } = state.note || { title: due.length ? "Still to settle" : "", lines: [], rolls: [] };
  const words = [...due, ...lines].join(" ");
  showResult(title, [...rolls.map(rollElement), ...(words ? [element("p", "lines", words)] : [])], followUps(state));
}

function show(state) {
  const view = viewOf(state);
  const temporary = state.temp ? ` +${state.temp}` : "";
  setText(one("#hp b"), `${hitPoints(state)}/${view.hp}${temporary}`);
  one("#hp").classList.toggle("low", 2 * hitPoints(state) <= view.hp);
  setText(one("#turn"), turnInWords(state));
  one("#end-turn").hidden = !state.turn;
  one("#count-turns").checked = Boolean(state.turn);
  one("#inspiration").checked = Boolean(state.inspiration);
  for (const vital of all("[data-vital]")) {
    const [now, usual] = [view.vitals[vital.dataset.vital], TABLES.base.vitals[vital.dataset.vital]];
    if (now !== usual) vital.dataset.usual ??= vital.textContent;
    setText(vital, now === usual ? (vital.dataset.usual ?? vital.textContent) : String(now ?? "–"));
    vital.classList.toggle("changed", now !== usual);
  }
  all("[data-deed]").forEach((row) => showDeed(state, row));
  all("[data-pool]").forEach((row) => showPool(state, row));
  all("[data-switch]").forEach((row) => showSwitch(state, row));
  all("[data-check]").forEach((tile) => showCheck(state, tile));
  all("[data-coin]").forEach((box) => (box.value = state.coins[box.dataset.coin] ?? TABLES.coins[box.dataset.coin]));
  all("[data-item]").forEach((box) => (box.value = countOf(state, box.dataset.item)));
  one("#code").value = codeFor(state);
  showRunning(state);
}
