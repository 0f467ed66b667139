import random

WORDS = "the a of in room bed staff was is very good bad view we and had at with our it no"


def reviews_with_footers():
    """Over 10,000 words, whose one collocation is "heavy rain"."""
    pick = random.Random(0)

    def words():
        return " ".join(pick.choices(WORDS.split(), k=25))

    footer = "Visited {} March 2008. Site map Privacy policy Careers Contact us All rights reserved"
    return [
        f"{words()} heavy rain {words()}. " + footer.format(number % 28 + 1) * (number % 3 == 0)
        for number in range(240)
    ]
