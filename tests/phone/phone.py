"""Work the page as a player does, by taps."""


class Phone:
    LOADED_DICE = "window.chances = []; Math.random = () => window.chances.shift() ?? 0.5;"

    def __init__(self, page, path):
        self.page, self.path = page, path

    def load(self, dice):
        """Each is a face and its die's sides. Once they are used up, a die shows just over its half."""
        self.page.evaluate("given => window.chances = given", [(face - 0.5) / sides for face, sides in dice])

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    @property
    def hp(self):
        return self.text("#hp b")

    @property
    def turn(self):
        return self.text("#turn")

    @property
    def result(self):
        return self.text("#result-text")

    @property
    def totals(self):
        return self.page.locator("#result .total").all_inner_texts()

    @property
    def running(self):
        return [text.partition(" · ")[0] for text in self.page.locator("#running button").all_inner_texts()]

    def row(self, name, kind="deed"):
        return self.page.locator(f"[data-{kind}]:visible").filter(has=self.page.get_by_text(name, exact=True)).first

    def says(self, name, part):
        return self.row(name).locator(f".{part}").inner_text()

    def left(self, name):
        return int(self.row(name, "pool").locator(".left").inner_text().partition(" ")[0])

    def use(self, name, *dice):
        self.load(dice)
        self.row(name).locator(".go").tap()

    def choose(self, name, label, option):
        self.row(name).locator("summary").tap()
        self.row(name).get_by_label(label).select_option(label=option)

    def press(self, name, *dice):
        self.load(dice)
        self.page.get_by_role("button", name=name).first.tap()

    def wound(self, amount, how="Damage", damage_type=""):
        if not self.page.is_visible("#wound"):
            self.page.tap("#hp")
        self.page.get_by_label("How much?").fill(str(amount))
        if damage_type:
            self.page.select_option("#damage-type", damage_type)
        self.page.locator("#wound").get_by_role("button", name=how).tap()

    @property
    def code(self):
        return self.page.input_value("#code")
