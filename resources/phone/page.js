// What each tap does.

const MOST_UNDO = 50;
let state = keptState();
const earlier = [];

// Takes one step on a copy of the state. One that is refused changes nothing, and offers `anyway`.
function step(change, title, anyway) {
  const next = structuredClone(state);
  if (title) note(next, title);
  try {
    change(next);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const buttons = anyway ? [button("Do it anyway", () => step(anyway))] : [];
    return showResult("Not now", [element("p", "lines", error.message)], buttons);
  }
  earlier.push(state);
  earlier.splice(0, earlier.length - MOST_UNDO);
  become(next);
}

function become(next) {
  state = next;
  one("#not-kept").hidden = keep(state);
  one("#undo").disabled = !earlier.length;
  show(state);
  showNote(state);
}

// The player's own advantage, and what helps. They hold for one roll.
function nextRoll() {
  const picked = { stacks: Number(one("#stacks").value), help: Number(one("#help")?.value || 0) };
  all("#stacks, #help").forEach((select) => (select.value = 0));
  return picked;
}

function on(selector, event, handle) {
  all(selector).forEach((each) => each.addEventListener(event, () => handle(each)));
}

function wholeNumber(box, most) {
  return Math.max(0, Math.min(most, Math.floor(Number(box.value)) || 0));
}

function softens(move) {
  return move.is_reaction && Boolean(move.blocks || move.halves);
}

function tapDeed(row) {
  const [id, details] = [row.dataset.deed, one("details", row)];
  const deed = viewOf(state).deeds[id];
  if (softens(deed.move) && !plan(state, id).refused) return openHitPoints(id);
  if (needsAChoice(deed) && !details.open) {
    details.open = true;
    showResult(TABLES.names[id], [element("p", "lines", "Choose how, and then tap its button again.")], []);
    return row.scrollIntoView({ block: "start" });
  }
  const choice = { ...choiceIn(row), ...nextRoll() };
  step((next) => doDeed(next, id, choice), "", (next) => doDeed(next, id, { ...choice, overrule: true }));
}

function tapCheck(id) {
  const roll = (choice) => step((next) => doCheck(next, id, { ...choice, ...nextRoll() }));
  const cases = viewOf(state).checks[id].cases.map((each, place) => button(each.label, () => roll({ case: place })));
  if (cases.length) showResult(TABLES.names[id], [], [button("As usual", () => roll({})), ...cases]);
  else roll({});
}

function flipSwitch(control) {
  const entry = control.closest("[data-switch]").dataset.switch;
  const id = control.type === "checkbox" ? control.checked && control.value : control.value;
  const { name } = TABLES.switches[switchesOf(entry)[0]];
  step((next) => (id ? switchOn(next, id) : endEffects(next, (each) => each.entry === entry)), name);
}

function openHitPoints(ticked) {
  const deeds = entries(viewOf(state).deeds).filter(([id, { move }]) => move.is_reaction && !plan(state, id).refused);
  const helpful = deeds.filter(([, { move }]) => softens(move) || entries(move.starts).length);
  const boxes = helpful.map(([id, { move, gist }]) => {
    const facts = [softens(move) ? figuresOf(move) || "halves it" : gist, costOf(move), plan(state, id).way.label];
    const box = Object.assign(input("reaction", "checkbox", id), { checked: id === ticked });
    return field(`${TABLES.names[id]} (${facts.filter(Boolean).join(", ")})`, box);
  });
  one("#wound form").reset();
  one("#reactions").replaceChildren(...boxes);
  const resisted = entries(viewOf(state).defenses).filter(([type, each]) => type && (each.less || each.percent !== "100"));
  setText(one("#resisted"), resisted.length ? `The type matters if it is ${resisted.map(([type]) => type).join(", ")}.` : "");
  one("#was-a-crit").parentElement.hidden = hitPoints(state) > 0 || !TABLES.dying?.damage_fails;
  one("#wound").showModal();
}

function changeHitPoints(how) {
  const amount = wholeNumber(one("#amount"), ALL);
  const reactions = all("#reactions :checked").map((box) => box.value);
  const wound = { amount, reactions, type: one("#damage-type").value, isCrit: one("#was-a-crit").checked };
  if (how === "damage") step((next) => takeDamage(next, wound), "", (next) => takeDamage(next, { ...wound, overrule: true }));
  if (how === "heal") step((next) => heal(next, amount), "Healed");
  if (how === "temp") step((next) => gainTemporary(next, amount), "Temporary hit points");
}

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

// If any have the words in their names, only those are shown, unless the player asks for more.
function search(text) {
  const words = folded(text).split(/\s+/).filter(Boolean);
  const fits = (part) => words.every((word) => folded(part.textContent).includes(word));
  const rows = all("[data-find]");
  const named = rows.filter((row) => !row.hidden && fits(one(".name", row) || row));
  const inAName = words.length > 0 && named.length > 0 && !one("#search-texts").checked;
  rows.forEach((row) => row.classList.toggle("unfound", inAName ? !named.includes(row) : !fits(row)));
  const isFound = (part) => all("[data-find]", part).some((row) => !row.hidden && !row.classList.contains("unfound"));
  all("main section, main .group").forEach((part) => part.classList.toggle("unfound", words.length > 0 && !isFound(part)));
  one("#search-texts").parentElement.hidden = !words.length || !named.length;
  setText(one("#found"), words.length && !isFound(one("main")) ? "Nothing has those words." : "");
}

async function copyCode() {
  one("#code").select();
  try {
    await navigator.clipboard.writeText(one("#code").value);
    showResult("Copied", [element("p", "lines", "Send it to whoever has the builder.")], []);
  } catch {
    showResult("Copy it by hand", [element("p", "lines", "This browser lets no page copy. The code is selected.")], []);
  }
}

function saveCode() {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([codeFor(state)], { type: "text/plain" }));
  link.download = document.body.dataset.codeFile;
  link.click();
}

document.documentElement.classList.add("scripted");
all("[data-needs-script]").forEach((each) => (each.disabled = false));
on("[data-deed] .go", "click", (go) => tapDeed(go.parentElement));
on("[data-deed] details", "toggle", (details) => (showChoices(state, details.parentElement), showDeed(state, details.parentElement)));
on("[data-deed] .choices", "input", (choices) => showDeed(state, choices.closest("[data-deed]")));
on("[data-check]", "click", (tile) => tapCheck(tile.dataset.check));
on("[data-switch] :is(input, select)", "change", flipSwitch);
on("[data-pool]", "change", (row) => {
  const pips = all(".pips input:not([hidden])", row);
  const left = pips.length ? pips.filter((pip) => !pip.checked).length : wholeNumber(one("input", row), ALL);
  step((next) => setLeft(next, row.dataset.pool, left), "Set by hand");
});
on("[data-hit-die]", "click", (each) => step((next) => spendHitDie(next, each.dataset.hitDie)));
on("[data-rest]", "click", (each) => step((next) => takeRest(next, each.dataset.rest)));
on("[data-item]", "change", (box) => step((next) => setCount(next, box.dataset.item, wholeNumber(box, 9999)), "Gear"));
on("[data-coin]", "change", (box) => {
  const [had, typed] = [state.coins[box.dataset.coin] ?? TABLES.coins[box.dataset.coin], Math.floor(Number(box.value))];
  const total = typed < 0 ? Math.max(0, had + typed) : wholeNumber(box, 999999999); // a minus spends
  step((next) => (next.coins[box.dataset.coin] = total), `You have ${total} ${box.dataset.coin}`);
});
on("#inspiration", "change", (box) => step((next) => (next.inspiration = Number(box.checked)), "Inspiration"));
on("#count-turns", "change", (box) => step((next) => ((next.turn = box.checked ? newTurn() : null), (next.note = null))));
on("#end-turn", "click", () => step(endTurn));
on("#undo", "click", () => become(earlier.pop()));
on("#dismiss", "click", () => {
  state.note = null;
  one("#result").hidden = true;
  keep(state);
});
on("#hp", "click", openHitPoints);
one("#wound form").addEventListener("submit", (event) => changeHitPoints(event.submitter.value));
on("#search, #search-texts", "input", () => search(one("#search").value));
on("nav a", "click", () => search((one("#search").value = "")));
on("#copy-code", "click", copyCode);
on("#save-code", "click", saveCode);
on("#start-again", "click", () => step((next) => (Object.assign(next, freshState()), note(next, "As it was sent"))));
new ResizeObserver(() => document.body.style.setProperty("--dock", `${one("#dock").offsetHeight}px`)).observe(one("#dock"));
become(state);
