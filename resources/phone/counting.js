// Counting hit points, pools, effects and time. Each function changes the state that it is given, and tells its note.

const ROUND = 6;
const ALL = 1000000;

function note(state, title) {
  state.note = { title, lines: [], rolls: [], riders: [] };
}

function tell(state, line) {
  if (line) state.note.lines.push(line);
}

function sizeOf(state, pool) {
  return viewOf(state).pools[pool] || 0;
}

function leftOf(state, pool) {
  return Math.max(0, sizeOf(state, pool) - (state.spent[pool] || 0));
}

function setLeft(state, pool, left) {
  state.spent[pool] = sizeOf(state, pool) - Math.max(0, left);
  if (!state.spent[pool]) delete state.spent[pool];
  tell(state, `${TABLES.pools[pool].name}: ${leftOf(state, pool)} of ${sizeOf(state, pool)} left.`);
}

function countOf(state, item) {
  return state.items[item] ?? TABLES.items[item]?.count ?? 0;
}

function setCount(state, item, count) {
  state.items[item] = Math.max(0, count);
  tell(state, `${TABLES.items[item].name}: ${state.items[item] || "none"} left.`);
}

// Damage comes off a form, while that has hit points of its own.
function bodyOf(state) {
  return state.on.find((each) => each.form && each.damage != null) || state;
}

function hitPoints(state) {
  return Math.max(0, viewOf(state).hp - bodyOf(state).damage);
}

function lapses(lasting, tag) {
  return TABLES.switches[switchFor(lasting)].lapses.includes(tag);
}

// When a maximum falls, present hit points stay as far as they can.
function keepingHitPoints(state, change) {
  const [body, most, had] = [bodyOf(state), viewOf(state).hp, hitPoints(state)];
  change();
  if (bodyOf(state) === body && viewOf(state).hp < most) body.damage = Math.max(0, viewOf(state).hp - had);
}

function endEffects(state, ends) {
  const ended = state.on.filter(ends);
  keepingHitPoints(state, () => (state.on = state.on.filter((each) => !ended.includes(each))));
  for (const each of ended) {
    const effect = TABLES.switches[switchFor(each)];
    if (effect.temp_hp || lapses(each, "ends-temp-hp")) state.temp = 0;
    tell(state, `${effect.name} ends.`);
  }
  if (ended.some((each) => each.concentrated)) loseConcentration(state);
}

function concentratedOn(state) {
  const spells = entries(viewOf(state).deeds).map(([, deed]) => deed.move.concentration);
  return spells.find((each) => each?.entry === state.concentration.entry)?.name || "Your spell";
}

function loseConcentration(state) {
  if (!state.concentration) return;
  if (!state.on.some((each) => each.concentrated)) tell(state, `${concentratedOn(state)} ends.`);
  state.concentration = null;
  state.saveDue = 0;
  endEffects(state, (each) => each.concentrated || lapses(each, "while-concentrating"));
}

function switchOn(state, id, concentrated = false) {
  const effect = TABLES.switches[id];
  const { entry, level, form, seconds } = effect;
  endEffects(state, (each) => effect.excludes.includes(each.entry) || (form && each.form));
  const lasting = { entry, level, form, seconds, concentrated, damage: effect.has_own_hp ? 0 : null };
  keepingHitPoints(state, () => (state.on = [...state.on.filter((each) => each.entry !== entry), lasting]));
  state.temp = Math.max(state.temp, effect.temp_hp);
  tell(state, `${effect.name} is on.`);
  if (effect.ends_concentration && !concentrated) loseConcentration(state);
  if (effect.ends_concentration && effect.is_condition) endEffects(state, (each) => lapses(each, "while-able"));
}

function passTime(state, seconds) {
  for (const each of [...state.on, state.concentration]) {
    if (each?.seconds != null) each.seconds = Math.max(0, each.seconds - seconds);
  }
  if (state.concentration?.seconds === 0) loseConcentration(state);
  endEffects(state, (each) => each.seconds === 0);
}

function heal(state, amount) {
  const [most, had] = [viewOf(state).hp, hitPoints(state)];
  bodyOf(state).damage = most - Math.min(most, had + amount);
  tell(state, `${hitPoints(state)} of ${most} HP.`);
  if (had || !hitPoints(state)) return;
  state.passes = state.failures = 0;
  endEffects(state, (each) => switchFor(each) === TABLES.falls);
}

function gainTemporary(state, amount) {
  tell(state, amount > state.temp ? `${amount} temporary hit points.` : `You keep your ${state.temp} temporary hit points.`);
  state.temp = Math.max(state.temp, amount);
}

function hurt(state, amount, isCrit) {
  const absorbed = Math.min(state.temp, amount);
  let [lost, had] = [amount - absorbed, hitPoints(state)];
  state.temp -= absorbed;
  if (absorbed) tell(state, `Temporary hit points took ${absorbed}.`);
  if (absorbed && !state.temp) endEffects(state, (each) => lapses(each, "while-temp-hp"));
  if (bodyOf(state) !== state && lost >= had) {
    endEffects(state, (each) => each.form);
    [lost, had] = [lost - had, hitPoints(state)];
  }
  bodyOf(state).damage = viewOf(state).hp - Math.max(0, had - lost);
  tell(state, `${hitPoints(state)} of ${viewOf(state).hp} HP left.`);
  const dcs = TABLES.concentration_dcs;
  if (lost && !hitPoints(state)) fall(state, !had, lost - had, isCrit);
  else if (amount && state.concentration && dcs.length) state.saveDue = dcs[Math.min(amount, dcs.length - 1)];
}

function fall(state, wasDown, beyond, isCrit) {
  const dying = TABLES.dying;
  loseConcentration(state);
  endEffects(state, (each) => lapses(each, "while-conscious"));
  if (!dying) return;
  if (wasDown && dying.damage_fails) state.failures = Math.min(dying.failures, state.failures + 1 + Number(isCrit));
  if (dying.massive_damage && beyond >= viewOf(state).hp) state.failures = dying.failures;
  if (state.passes >= dying.passes) state.passes = 0;
  if (TABLES.falls && !wasDown) switchOn(state, TABLES.falls);
}

function isDying(state) {
  const dying = TABLES.dying;
  return Boolean(dying) && !hitPoints(state) && state.passes < dying.passes && state.failures < dying.failures;
}

function tally(state, passes, failures) {
  state.passes = passes;
  state.failures = passes >= TABLES.dying.passes ? 0 : Math.min(TABLES.dying.failures, failures);
}

// So many in all, to the first pools first.
function refill(state, pools, amount) {
  for (const pool of pools.filter((each) => each in TABLES.pools)) {
    const gained = Math.min(amount, sizeOf(state, pool) - leftOf(state, pool));
    if (gained > 0) setLeft(state, pool, leftOf(state, pool) + gained);
    amount -= Math.max(0, gained);
  }
}

// The highest that fit, up to so many levels in all.
function regainSlots(state, gain, levels) {
  let count = 0;
  for (const pool of gain.pools) {
    const level = TABLES.pools[pool].level;
    while (leftOf(state, pool) < sizeOf(state, pool) && level <= levels && count < gain.most) {
      setLeft(state, pool, leftOf(state, pool) + 1);
      [levels, count] = [levels - level, count + 1];
    }
  }
}

function lowerLevel(state, entry, amount) {
  const lasting = state.on.find((each) => each.entry === entry);
  if (lasting && (lasting.level || 1) > amount) {
    lasting.level -= amount;
    tell(state, `${TABLES.switches[switchFor(lasting)].name} falls to ${lasting.level}.`);
  } else endEffects(state, (each) => each === lasting);
}

function regain(state, gain) {
  const isFull = gain.what === "pools" && gain.pools.every((pool) => !(state.spent[pool] > 0));
  const roll = gain.dice && !isFull ? rollDice("Regained", gain.dice) : null;
  const amount = roll ? Math.max(0, roll.total) : ALL;
  if (roll?.dice.length) state.note.rolls.push(roll);
  if (gain.what === "hp") heal(state, amount);
  if (gain.what === "temp") gainTemporary(state, amount);
  if (gain.what === "pools") refill(state, gain.pools, amount);
  if (gain.what === "slots") regainSlots(state, gain, amount);
  if (gain.what === "beyond") setLeft(state, gain.pools[0], leftOf(state, gain.pools[0]) + amount);
  if (gain.what === "levels") lowerLevel(state, gain.entry, amount);
  if (gain.what === "inspiration") state.inspiration = 1;
  const [effect] = gain.what === "effect" ? switchesOf(gain.entry) : [];
  if (effect && !state.on.some((each) => each.entry === gain.entry)) switchOn(state, effect);
}

function takeRest(state, id) {
  const rest = viewOf(state).rests.find((each) => each.id === id);
  note(state, rest.name);
  passTime(state, rest.seconds);
  endEffects(state, (each) => rest.ends.some((tag) => lapses(each, tag)));
  if (rest.ends_temp_hp) state.temp = 0;
  for (const gain of viewOf(state).rests.find((each) => each.id === id).gains) {
    if (!gain.dice) gain.pools.filter((pool) => state.spent[pool] < 0).forEach((pool) => delete state.spent[pool]);
    regain(state, gain);
  }
  state.turn = state.turn && newTurn();
  state.saveDue = 0;
  if (!state.note.lines.length) tell(state, "Nothing was due to come back.");
}

function spendHitDie(state, pool) {
  if (!leftOf(state, pool)) throw new Refusal("You have no hit dice left.");
  const heals = viewOf(state).hit_dice[pool];
  const [die] = someDice(1, heals.length);
  note(state, "Hit die");
  state.note.rolls.push(rollOf("Healed", [die], heals[die.face - 1] - die.face));
  setLeft(state, pool, leftOf(state, pool) - 1);
  heal(state, heals[die.face - 1]);
}
