"""A homebrew book of our own, laid out as Homebrewery and GM Binder write one."""

RACES = """<style>
  .phb { color: red }
</style>
# Peoples of the Fen
## Reedfolk
Tall and quiet, reedfolk wade where others sink.

### Reedfolk Names
Sedge, Rush.

### Reedfolk Traits
Your reedfolk has these traits.

***Ability Score Increase.*** Your Wisdom score <br> increases by 2.

***Age.*** Reedfolk live for about ninety years.

***Size.*** Your size is Medium.

\\columnbreak

&nbsp;&nbsp; ***Speed.*** Your base walking speed is 35 feet.

***Darkvision.*** You can see in dim light within 60 feet of you as if it were bright light.

***Languages.*** You can speak, read, and write Common and Sylvan.

***Subrace.*** Choose one.

<div class='footnote'>PART 1 | PEOPLES</div>
\\pagebreakNum

#### Salt Reedfolk
***Ability Score Increase.*** Your Constitution and Strength scores each increase by 1.

***Brine Blood.*** You have resis&shy;tance to poison damage.

#### Skimmer
***Ability Score Increase.*** Your Dexterity score increases by 1.

### Eel Catcher
You set traps by night.
<br> **Skill Proficiencies:** Nature, Stealth
<br> **Languages:** One of your choice
<br> **Equipment:** A dagger, and a pouch containing 10 gp

#### Feature: Low Tide
You always know the hour of the next tide.
"""

FULL = ["2", "3", "4 2", "4 3", "4 3 2", "4 3 3", "4 3 3 1", "4 3 3 2", "4 3 3 3 1", *["4 3 3 3 2"] * 11]
FEATURES = {1: "Spellcasting, Marsh Light", 2: "Fen Craft", 3: "Calling", 4: "Ability Score Improvement"}


def rows():
    for level, slots in enumerate(FULL, 1):
        slots = [*slots.split(), *"—————"][:5]
        bonus, features = f"+{(level + 7) // 4}", FEATURES.get(level, "—")
        yield [str(level), bonus, features, str(2 + level // 5), str(2 + level // 4), str(level + 1), *slots]


HEAD = ["Level", "Proficiency<br>Bonus", "Features", "Lights", "Cantrips Known", "Spells Known"]
HEAD += ["1st", "2nd", "3rd", "4th", "5th"]
IN_MARKDOWN = "\n".join(f"| {' | '.join(row)} |" for row in (HEAD, [":--:"] * len(HEAD), *rows()))
IN_HTML = "\n".join("<tr>\n" + "\n".join(f"<td>{cell}</td>" for cell in row) + "\n</tr>" for row in (HEAD, *rows()))


def fenwitch(table=IN_MARKDOWN):
    return f"""## Fenwitch
A caller of marsh lights.

{{{{classTable,wide
##### The Fenwitch
{table}
}}}}

## Class Features
#### Hit Points
- **Hit Dice:** 1d8 per fenwitch level

#### Proficiencies
- **Armour:** Light armor
- **Weapons:** All simple weapons
- **Saving Throws:** Wisdom, Constitution
- **Skills:** Choose two from Arcana, Nature, and Survival

#### Equipment
- A dagger

### Spellcasting
You draw on the marsh.

#### Spellcasting Ability
Wisdom is your spellcasting ability for your fenwitch spells.

### Marsh Light
As a bonus action, you call a light. You can do so as often as the Lights column shows, and you regain all expended
uses when you finish a long rest.

\\page

### Fen Craft
Choose one of the following options.

#### Mudskin
You gain a +1 bonus to AC.

#### Wader
You have a swimming speed of 30 feet.

### Calling
You follow the Calling of Mist, or another.

### Ability Score Improvement
When you reach 4th level, you can increase one ability score of your choice by 2.

## Callings
### Calling of Mist
You walk unseen.

#### Mist Spells
| Fenwitch Level | Spells |
|:--:|:--|
| 3rd | *fog cloud*, *blur* |
| 5th | *gaseous form* |

#### Damp
*3rd-level Calling of Mist feature*

You have resistance to fire damage.

#### Thick Air
Starting at 6th level, mist hides your friends.

#### Gone
At 10th level, you leave no tracks.

## Fenwitch Spell List
##### Cantrips
- Chill Touch
- Dancing Lights
- Guidance
##### 1st Level
- Entangle
- Sleep
"""


MONK = """## Way of the Heron
### Still Leg
At 3rd level, you gain proficiency in the Stealth skill.
### Long Beak
Starting at 6th level, your reach grows.
### Wide Wing
At 11th level, you fall slowly.
"""

MONSTER = """___
> ## Bog Lurker <!-- https://example.org/?0;14;44 -->
>*Medium beast, unaligned*
> ___
> - **Armor Class** 14 (natural armor)
> - **Hit Points** 22 (4d8 + 4)
> - **Speed** 30 ft.
"""
