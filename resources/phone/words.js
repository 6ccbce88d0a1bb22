// Numbers and dice as words, and the elements that show them. Text is only ever set as text.

const ACTIONS = { action: "Action", "attack-action": "Action", "bonus-action": "Bonus", reaction: "React", free: "Free", move: "Move" };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(text, tapped) {
  const made = element("button", "", text);
  made.type = "button";
  made.addEventListener("click", tapped);
  return made;
}

function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}

function moreInWords(dice, sign) {
  const groups = entries(dice.more).filter(([name, count]) => count && name.startsWith("-") === (sign === "-"));
  return groups.map(([name, count]) => `${sign}${count}d${name.split("d")[1]}`).join("");
}

function diceInWords(dice) {
  const rolled = ((dice.count ? `${dice.count}d${dice.sides}` : "") + moreInWords(dice, "+")).replace(/^\+/, "");
  const flat = !rolled ? Math.max(0, dice.flat) : dice.flat > 0 ? `+${dice.flat}` : dice.flat || "";
  return rolled + flat + moreInWords(dice, "-");
}

function bonusInWords(dice) {
  return signed(dice.flat) + moreInWords(dice, "+") + moreInWords(dice, "-");
}

function figuresOf(move) {
  const { swing } = move;
  const times = move.strikes > 1 ? ` ×${move.strikes}` : "";
  const parts = [
    swing?.to_hit && `${bonusInWords(swing.to_hit)} to hit`,
    move.dc && `DC ${move.dc} ${move.save}`,
    swing?.deals_damage && `${diceInWords(swing.dice)} ${swing.damage_type || "damage"}${times}`,
    swing?.kind === "healing" && swing.dice && `heals ${diceInWords(swing.dice)}`,
    move.other_dice && `rolls ${diceInWords(move.other_dice)}`,
    move.blocks && `blocks ${diceInWords(move.blocks)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function costOf(move, feet) {
  if (feet && !move.cost) return `${feet} ft`;
  if (!move.is_timed || !TABLES.counts_turns) return "";
  return TABLES.unit ? `${move.cost} ${TABLES.unit}` : ACTIONS[move.takes];
}

function stacksInWords(stacks) {
  const word = stacks > 0 ? "advantage" : "disadvantage";
  return !stacks ? "" : Math.abs(stacks) > 1 ? `${Math.abs(stacks)} ${word}` : word;
}

function timeInWords(seconds) {
  if (seconds == null) return "";
  if (seconds <= 60) return seconds >= 2 * ROUND ? `${Math.floor(seconds / ROUND)} rounds` : "this round";
  return seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function turnInWords(state) {
  const [view, { turn }] = [viewOf(state), state];
  if (!turn) return "";
  if (turn.over) return TABLES.unit ? `Next: ${view.budget - turn.debt} ${TABLES.unit}` : "Between turns";
  const left = [TABLES.unit && `${timeLeft(view, turn)} ${TABLES.unit}`, view.feet != null && `${feetLeft(view, turn)} ft`];
  return left.filter(Boolean).join("\n") || `Turn ${turn.number}`;
}

function standingInWords(state) {
  const dying = TABLES.dying;
  if (!dying || hitPoints(state)) return "";
  if (state.failures >= dying.failures) return "You have died.";
  if (!isDying(state)) return dying.scars ? "You live, and take a scar." : "You are stable.";
  const counted = dying.passes > 1 ? ` ${state.passes} passed, ${state.failures} failed.` : "";
  return `You are down. ${dying.name}: ${dying.dc} or more.${counted}`;
}

function dieElement(die) {
  const made = element("span", `die ${die.role}`, `${die.role === "less" ? "−" : ""}${die.face}`);
  const words = { primary: die.sides === 20 ? "" : "Primary Die", dropped: "dropped", explosion: "explodes" };
  const told = [`d${die.sides}`, words[die.role], die.was && `was ${die.was}`].filter(Boolean).join(", ");
  made.append(element("span", "spoken", ` (${told}) `));
  return made;
}

function rollElement(roll) {
  const isMiss = roll.outcome === "miss";
  const outcome = isMiss || roll.outcome === "hit" ? "" : element("span", "outcome", roll.outcome);
  const total = element("b", "total", isMiss ? "Miss" : String(roll.against.length ? Math.max(0, roll.total) : roll.total));
  const dice = element("span", "dice", ...roll.dice.map(dieElement), roll.dice.length && roll.bonus ? signed(roll.bonus) : "");
  const armors = roll.against.map(([name, damage]) => element("span", "", `${name} `, element("b", "", String(damage))));
  const against = armors.length > 0 && element("span", "against", element("span", "quiet", "Armor:"), ...armors);
  const meaning = roll.meaning && element("span", "meaning", roll.meaning);
  return element("p", `roll ${roll.outcome === "crit" ? "crit" : ""}`, total, element("span", "label", roll.label, " ", outcome), dice, against, meaning);
}
