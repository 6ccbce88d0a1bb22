// Rolling. A die's role is plain, primary, dropped, explosion or less, and `was` is its face before a reroll.

const NO_REROLLS = { up_to: 0, at_least: 0, twice: false, ones: false };
const MOST_STACKS = 10;

function face(sides) {
  return 1 + Math.floor(Math.random() * sides);
}

function someDice(count, sides, role = "plain") {
  return Array.from({ length: count }, () => ({ sides, face: face(sides), role }));
}

function moreDice(dice) {
  return entries(dice.more).flatMap(([name, count]) =>
    someDice(count, Number(name.split("d")[1]), name.startsWith("-") ? "less" : "plain"),
  );
}

function allDice(dice) {
  return [...someDice(dice.count, dice.sides), ...moreDice(dice)];
}

function rolledAgain(die) {
  return { ...die, face: face(die.sides), was: die.was || die.face };
}

function improved(dice, rerolls) {
  return dice.map((die) => {
    if (die.role === "dropped" || die.role === "less") return die;
    const rolled = die.face <= rerolls.up_to ? rolledAgain(die) : die;
    const least = Math.min(rerolls.at_least, die.sides);
    return rolled.face < least ? { ...rolled, face: least, was: rolled.was || rolled.face } : rolled;
  });
}

function onDice(dice) {
  return sum(dice.map((die) => (die.role === "dropped" ? 0 : die.role === "less" ? -die.face : die.face)));
}

function dropped(dice) {
  return dice.map((die) => ({ ...die, role: "dropped" }));
}

function ownDice(rolled, rerolls) {
  const first = improved(rolled, rerolls);
  if (!rerolls.twice) return first;
  const second = first.filter((die) => die.role !== "dropped").flatMap((die) => improved(someDice(1, die.sides), rerolls));
  return onDice(second) > onDice(first) ? [...dropped(first), ...second] : [...first, ...dropped(second)];
}

// Of equal dice the earliest is dropped, and the first that remains is the Primary Die.
function withStacks(dice, stacks) {
  const worst = [...dice].sort((one, other) => Math.sign(stacks) * (one.face - other.face)).slice(0, Math.abs(stacks));
  const primary = dice.find((die) => !worst.includes(die));
  return dice.map((die) => ({ ...die, role: worst.includes(die) ? "dropped" : die === primary ? "primary" : "plain" }));
}

function withAOneRerolled(dice) {
  const one = dice.find((die) => die.face === 1);
  return dice.map((die) => (die === one ? rolledAgain(die) : die));
}

// They pile up on a Primary Die. Elsewhere any of each cancel out.
function netStacks(stacks, own, pileUp) {
  const more = stacks.advantage + Math.max(0, own);
  const fewer = stacks.disadvantage + Math.max(0, -own);
  const net = pileUp ? more - fewer : Math.sign(more) - Math.sign(fewer);
  return Math.max(-MOST_STACKS, Math.min(MOST_STACKS, net > 0 ? net + stacks.extra : net));
}

function stacksOf(swing, own) {
  return netStacks(swing.stacks, own + swing.lent, swing.kind === "primary");
}

function rollOf(label, dice, bonus, outcome = "") {
  return { label, dice, bonus, outcome, total: outcome === "miss" ? 0 : onDice(dice) + bonus, against: [] };
}

function rollDice(label, dice, rerolls = NO_REROLLS) {
  return rollOf(label, improved(allDice(dice), rerolls), dice.flat);
}

function againstArmor(roll) {
  const against = againstEachArmor(onDice(roll.dice), roll.bonus);
  return { ...roll, against: roll.outcome === "crit" ? against.map(([name]) => [name, roll.total]) : against };
}

function rollPrimary(swing, stacks) {
  const { dice, rerolls } = swing;
  const isAOne = (die) => die.role === "primary" && die.face === 1;
  let own = withStacks(someDice(dice.count + Math.abs(stacks), dice.sides), stacks);
  const added = moreDice(dice);
  if (rerolls.ones) own = own.map((die) => (isAOne(die) ? rolledAgain(die) : die));
  if (!swing.deals_damage) return rollOf("To see if it misses", own, 0, own.some(isAOne) ? "miss" : "hit");
  if (own.some(isAOne)) return rollOf("Damage", [...own, ...added], dice.flat, "miss");
  let shown = own.find((die) => die.role === "primary").face;
  const rolled = [...ownDice(own, rerolls), ...improved(added, swing.added_rerolls)];
  const isCrit = shown === dice.sides && swing.crits_from > 0;
  while (isCrit && shown === dice.sides) {
    shown = face(dice.sides);
    rolled.push({ sides: dice.sides, face: shown, role: "explosion" });
  }
  if (isCrit) rolled.push(...improved(allDice(swing.on_a_crit), rerolls));
  const roll = rollOf("Damage", rolled, dice.flat + (isCrit ? swing.on_a_crit.flat : 0), isCrit ? "crit" : "hit");
  return { ...againstArmor(roll), twice: rerolls.twice };
}

function rollToHit(swing, stacks) {
  const thrown = someDice(1 + Math.abs(stacks), 20);
  const kept = withStacks(swing.rerolls.ones ? withAOneRerolled(thrown) : thrown, stacks);
  const d20s = improved(kept, { ...NO_REROLLS, at_least: swing.at_least });
  const shown = d20s.find((die) => die.role === "primary").face;
  const outcome = !swing.crits_from ? "" : shown >= swing.crits_from ? "crit" : shown === 1 ? "miss" : "";
  return rollOf("To hit", [...d20s, ...moreDice(swing.to_hit)], swing.to_hit.flat, outcome);
}

// Damage that has no Primary Die, as a smite's. A crit takes it past armor.
function rollAdded(label, added, afterACrit, rerolls = NO_REROLLS) {
  return afterACrit ? rollDice(label, added.on_a_crit, rerolls) : againstArmor(rollDice(label, added.dice, rerolls));
}

function rollSwing(swing, ownStacks, afterACrit) {
  const stacks = stacksOf(swing, ownStacks);
  if (swing.kind === "primary") return [rollPrimary(swing, stacks)];
  const rolls = swing.to_hit ? [rollToHit(swing, stacks)] : [];
  const outcome = rolls.length ? rolls[0].outcome : "";
  if (outcome === "miss" || !swing.dice) return rolls;
  if (swing.kind === "healing") return [...rolls, { ...rollDice("Healing", swing.dice, swing.rerolls), heals: true }];
  if (swing.kind === "added") return [rollAdded("Damage", swing, swing.follows_a_hit && afterACrit, swing.rerolls)];
  const dice = outcome === "crit" ? swing.on_a_crit : swing.dice;
  const own = ownDice(someDice(dice.count, dice.sides), swing.rerolls);
  const roll = rollOf("Damage", [...own, ...improved(moreDice(dice), swing.added_rerolls)], dice.flat);
  return [...rolls, { ...roll, twice: swing.rerolls.twice && own.length > 0 }];
}

function rollCheck(check, ownStacks, help) {
  const stacks = netStacks(check.stacks, ownStacks, false);
  const number = check.added.flat + help;
  let throws = Array.from({ length: stacks ? 2 : 1 }, () => allDice(TABLES.check_dice));
  const isOneDie = throws[0].length === 1 && !TABLES.rolls_under;
  if (check.rerolls_ones && isOneDie) throws = withAOneRerolled(throws.flat()).map((die) => [die]);
  const sign = stacks > 0 === TABLES.rolls_under ? -1 : 1;
  const kept = [...throws].sort((one, other) => sign * (onDice(one) - onDice(other))).pop();
  const role = isOneDie ? "primary" : "plain";
  const dice = throws.flatMap((each) => (each === kept ? each.map((die) => ({ ...die, role })) : dropped(each)));
  const bonus = TABLES.check_dice.flat + Math.max(0, check.at_least - onDice(kept)) + (TABLES.rolls_under ? 0 : number);
  const roll = rollOf("Total", [...dice, ...moreDice(check.added)], bonus);
  if (check.fails) return { ...roll, outcome: "Fails", cannotPass: true };
  if (TABLES.rolls_under) return { ...roll, outcome: roll.total <= number ? "Success" : "Failure" };
  const band = TABLES.bands.find(({ low, high }) => roll.total >= (low ?? -Infinity) && roll.total <= (high ?? Infinity));
  return band ? { ...roll, outcome: band.label, meaning: band.text } : roll;
}
