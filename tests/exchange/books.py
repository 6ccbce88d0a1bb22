"""Pages of a book that does not exist."""

OLD_SPELL = """Salt Lance
3rd-level evocation
Casting Time: 1 action
Range: Self (60-foot line)
Components: V, S, M (a pearl worth 50 gp)
Duration: Concentration, up to 1 minute
The sea remembers every insult. Each creature in the line must make a Constitution saving throw. A creature takes \
5d8 cold damage on a failed save, or half as much damage on a successful one.
At Higher Levels. When you cast this spell using a spell slot of 4th level or higher, the damage increases by 1d8 \
for each slot level above 3rd.
"""
NEW_SPELL = """#### Salt Lance

_Level 3 Evocation (Druid, Wizard)_

**Casting Time:** Action
**Range:** Self (60-foot line)
**Components:** V, S, M (a pearl worth 50+ GP)
**Duration:** Concentration, up to 1 minute

Each creature in the line makes a Constitution saving throw, taking 5d8 Cold damage on a failed save.

_Using a Higher-Level Spell Slot._ The damage increases by 1d8 for each spell slot level above 3.
"""
FROM_A_PDF = """SALT LANCE
3rd-level evocation
Casting Time: 1 action
Range: Self (60-foot line)
Components: V, S, M (a pearl
worth 50 gp)
Duration: Concentration, up to
1 minute
Each creature in the line must make a Consti-
tution saving throw. A creature takes 5d8
214
cold damage on a failed save.
At Higher Levels. The damage increases by
1d8 for each slot level above 3rd.
"""
ITEM = """Harbor Knife
Weapon (dagger), rare (requires attunement)
You gain a +2 bonus to attack and damage rolls made with this magic weapon. The knife has 4 charges. As a bonus \
action, you can expend 1 charge to breathe water. It regains 1d4 expended charges daily at dawn.
"""
FEAT = """Deck Hand
Prerequisite: Dexterity 13 or higher
Years at sea have hardened you. You gain the following benefits:
• Increase your Constitution score by 1, to a maximum of 20.
• You gain proficiency in the Athletics skill.
• As a reaction, you can catch a falling ally. Once you do, you can't do so again until you finish a short or long rest.
"""
