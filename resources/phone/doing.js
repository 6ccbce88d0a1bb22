// Paying for what is done, out of the turn and the pools, and rolling it.

class Refusal extends Error {}

const REFILLS_AT_THE_END = Boolean(TABLES.unit) && !TABLES.keeps_unspent;

function newTurn(number = 1, history = [], spent = 0) {
  return { number, history, spent, feet: 0, debt: 0, over: false };
}

function timeLeft(view, turn) {
  return turn.over && !TABLES.keeps_unspent ? 0 : Math.max(0, view.budget - turn.spent);
}

function feetLeft(view, turn) {
  return view.feet == null ? 0 : Math.max(0, view.feet - turn.feet);
}

function followingTurn(turn) {
  return newTurn(turn.number + 1, turn.history.filter((done) => done.reaction && REFILLS_AT_THE_END), turn.debt);
}

function startTurn(state) {
  state.turn = followingTurn(state.turn);
  passTime(state, ROUND);
  for (const gain of viewOf(state).each_turn) regain(state, gain);
}

function endTurn(state) {
  note(state, "Your turn is over");
  if (state.turn.over) startTurn(state);
  const { history, number } = state.turn;
  while (number === 1 && history[0]?.reaction) history.shift();
  state.turn.history = REFILLS_AT_THE_END ? history.filter((done) => !done.reaction) : history;
  state.turn.over = true;
}

function shortfall(state, way, amount) {
  const [pool] = way.costs.find(([each, cost]) => leftOf(state, each) < (cost || amount || 1)) || [];
  if (pool) return `${TABLES.pools[pool].name}: ${leftOf(state, pool) || "none"} left.`;
  return way.uses_up && !countOf(state, way.uses_up) ? "You have none left." : "";
}

// The first that can be afforded. A ritual is only for what has no other way.
function usualWay(state, deed) {
  const ways = deed.ways.some((way) => !way.is_ritual) ? deed.ways.filter((way) => !way.is_ritual) : deed.ways;
  return ways.find((way) => !shortfall(state, way)) || ways[0];
}

// What a deed would cost now, and why it cannot be done. `choice` is what the player has picked for it.
function plan(state, id, choice = {}) {
  const view = viewOf(state);
  const deed = view.deeds[id];
  const way = deed.ways[choice.way] || usualWay(state, deed);
  const isTimed = state.turn && deed.move.is_timed && !(way.is_ritual && deed.ways[choice.way]);
  const startsTurn = Boolean(isTimed) && state.turn.over && deed.move.starts_turn;
  const turn = !isTimed ? null : startsTurn ? followingTurn(state.turn) : state.turn;
  const move = moveOf(deed, way, choice, turn ? turn.history : []);
  const feet = move.feet && (choice.feet || move.feet);
  const reasons = [move.refused];
  let borrowed = 0;
  if (turn) {
    const left = timeLeft(view, turn);
    const hasActed = turn.over || turn.history.some((done) => !done.reaction);
    borrowed = move.is_reaction ? Math.max(0, move.cost - left) : 0;
    const canBorrow = move.is_reaction && hasActed && borrowed <= view.budget - turn.debt;
    reasons.push(move.refused_in_a_turn);
    if (move.cost > left && !canBorrow) reasons.push(`It costs ${move.cost} ${TABLES.unit}, and you have ${left} left.`);
    if (feet > feetLeft(view, turn)) reasons.push(`It costs ${feet} ft, and you have ${feetLeft(view, turn)} left.`);
  }
  reasons.push(shortfall(state, way, choice.amount));
  if (move.fires in TABLES.items && !countOf(state, move.fires)) reasons.push("You have nothing left to fire from it.");
  const refused = reasons.find(Boolean) || "";
  return { deed, way, move, turn, startsTurn, feet, borrowed: refused ? 0 : borrowed, refused };
}

function endSpent(state, spends) {
  endEffects(state, (each) => spends[each.entry]);
}

function rollSwings(state, id, choice, first) {
  const rolls = [];
  for (let count = 0; count < (first.move.rolls_once ? 1 : first.move.strikes); count++) {
    const marks = rolls.some((roll) => roll.twice) ? [{ steps: [TABLES.rolled_twice] }] : [];
    const deed = viewOf(state).deeds[id] || first.deed;
    const way = deed.ways[first.deed.ways.indexOf(first.way)] || first.way;
    const { swing } = moveOf(deed, way, choice, [...(first.turn?.history || []), ...marks]);
    rolls.push(...rollSwing(swing, choice.stacks || 0, state.hitCritically));
    endSpent(state, swing.spends);
  }
  return rolls;
}

function rollMove(state, id, choice, planned) {
  const { move, way } = planned;
  const view = viewOf(state);
  if (move.check) return [rollCheck(view.checks[move.check], choice.stacks || 0, choice.help || 0)];
  if (move.makes.length) {
    return move.makes.flatMap((each) => {
      const rolls = rollSwing(view.deeds[each].move.swing, choice.stacks || 0, false);
      return rolls.map((roll) => (roll.label === "Damage" ? { ...roll, label: TABLES.names[each] } : roll));
    });
  }
  if (move.heals_what_it_spends && way.costs.length && !move.other_dice) {
    return [{ ...rollOf("Healing", [], way.costs[0][1] || choice.amount || 1), heals: true }];
  }
  const rolls = move.swing ? rollSwings(state, id, choice, planned) : [];
  return move.other_dice ? [...rolls, rollDice("Rolled", move.other_dice)] : rolls;
}

function payTime(state, { move, turn, feet, borrowed }, rolls) {
  const view = viewOf(state);
  const steps = rolls.some((roll) => roll.twice) ? [move.step, TABLES.rolled_twice] : [move.step];
  turn.spent += Math.min(move.cost - borrowed, timeLeft(view, turn)) - move.gains_time;
  turn.feet += Math.min(feet, feetLeft(view, turn)) - move.gains_feet;
  turn.debt += borrowed;
  turn.history.push({ steps, reaction: move.is_reaction, added: [] });
  if (borrowed) tell(state, `${borrowed} ${TABLES.unit} comes out of your next turn.`);
}

function startEffects(state, move, choice) {
  if (move.concentration) {
    const { entry, level, seconds } = move.concentration;
    loseConcentration(state);
    state.concentration = { entry, level, seconds: Number(seconds) || null };
    tell(state, "You are concentrating on it.");
  }
  const id = move.starts[choice.starts] || entries(move.starts)[0]?.[1];
  if (id in TABLES.switches && !choice.onAnother) switchOn(state, id, Boolean(move.concentration));
  endSpent(state, move.ends);
}

// Once a turn, some riders cannot be added again.
function ridersFor(state, swing) {
  const added = (state.turn?.history || []).flatMap((done) => done.added);
  const riders = entries(swing.riders).map(([key, rider]) => ({ ...rider, key }));
  return riders.filter((rider) => !(rider.once_a_turn && added.includes(rider.key)));
}

function doDeed(state, id, choice = {}) {
  note(state, TABLES.names[id]);
  if (plan(state, id, choice).startsTurn) startTurn(state);
  if (!viewOf(state).deeds[id]) return tell(state, "That has run out, as your turn began.");
  const planned = plan(state, id, choice);
  const { move, way, deed } = planned;
  if (planned.refused && !choice.overrule) throw new Refusal(planned.refused);
  if (move.level > deed.move.level) state.note.title += ` at level ${move.level}`;
  const rolls = rollMove(state, id, choice, planned);
  state.note.rolls.push(...rolls);
  if (planned.turn) payTime(state, planned, rolls);
  if (move.dc) tell(state, `DC ${move.dc} ${move.save} save${move.target_advantage ? `, with ${move.target_advantage + 1} d20s` : ""}.`);
  if (move.rolls_once && move.strikes > 1 && rolls.length) tell(state, `That is for each of ${move.strikes}.`);
  for (const [pool, cost] of way.costs) setLeft(state, pool, leftOf(state, pool) - (cost || choice.amount || 1));
  if (way.uses_up) setCount(state, way.uses_up, countOf(state, way.uses_up) - 1);
  if (move.fires in TABLES.items) setCount(state, move.fires, countOf(state, move.fires) - move.strikes);
  if (move.swing?.is_attack) {
    state.hitCritically = rolls.some((roll) => roll.outcome === "crit");
    state.note.hit = rolls.some((roll) => roll.outcome !== "miss");
    state.note.riders = state.note.hit ? ridersFor(state, move.swing) : [];
  }
  startEffects(state, move, choice);
  for (const gain of [...move.gains, ...way.gains]) {
    if (!choice.onAnother) regain(state, gain);
    else if (gain.dice) state.note.rolls.push(rollDice("For them", gain.dice));
  }
}

function addRider(state, key) {
  const rider = state.note.riders.find((each) => each.key === key);
  state.note.riders = state.note.riders.filter((each) => each !== rider);
  state.note.rolls.push(rollAdded(rider.name, rider, state.hitCritically));
  state.turn?.history.at(-1)?.added.push(key);
}

function doCheck(state, id, choice = {}) {
  const usual = viewOf(state).checks[id];
  const inACase = usual.cases[choice.case];
  const check = inACase ? patched(usual, inACase.patch) : usual;
  note(state, inACase ? `${TABLES.names[id]}: ${inACase.label}` : TABLES.names[id]);
  const roll = rollCheck(check, choice.stacks || 0, choice.help || 0);
  state.note.rolls.push(roll);
  endSpent(state, check.spends);
  return roll;
}

function passes(roll, dc) {
  roll.outcome = roll.total >= dc && !roll.cannotPass ? "Passed" : "Failed";
  roll.meaning = "";
  return roll.outcome === "Passed";
}

function settleConcentration(state, passed) {
  state.saveDue = 0;
  if (passed) tell(state, "You keep concentrating.");
  else loseConcentration(state);
}

function rollToLive(state, choice) {
  const { dc, naturals } = TABLES.dying;
  const raised = viewOf(state).checks[TABLES.dying_check].at_least;
  const roll = doCheck(state, TABLES.dying_check, choice);
  const die = naturals && roll.dice.find((each) => each.role === "primary");
  const passed = passes(roll, dc);
  const fumbled = Boolean(die) && die.face === 1 && !raised;
  if (die && die.face === die.sides) heal(state, 1);
  else if (passed && !fumbled) tally(state, state.passes + 1, state.failures);
  else tally(state, state.passes, state.failures + 1 + Number(fumbled));
}

// Every reaction is paid for first, so that one which raises Armor Class raises Block too.
function takeDamage(state, { amount, type, reactions, isCrit, overrule }) {
  const paid = reactions.flatMap((id) => {
    doDeed(state, id, { overrule });
    return [`You react with ${TABLES.names[id]}.`, ...state.note.lines];
  });
  const moves = reactions.map((id) => viewOf(state).deeds[id]?.move).filter(Boolean);
  const blocked = sum(moves.filter((move) => move.blocks).map((move) => Math.max(0, rollDice("", move.blocks).total)));
  const halved = moves.filter((move) => move.halves).reduce((left) => Math.floor(left / 2), Math.max(0, amount - blocked));
  const { less, percent } = viewOf(state).defenses[type];
  const taken = Math.floor((Math.max(0, halved - less) * Number(percent)) / 100);
  note(state, ["Took", taken, type, "damage"].filter((word) => word !== "").join(" "));
  paid.forEach((line) => tell(state, line));
  const changes = [blocked && `you blocked ${blocked}`, taken !== halved && `your defenses made ${halved} into ${taken}`];
  if (taken !== amount) tell(state, `${[`${amount} was dealt`, ...changes].filter(Boolean).join(", ")}.`);
  hurt(state, taken, isCrit);
}
