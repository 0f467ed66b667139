"""The words with which each language defines things. None belongs to a subject.

`patterns` sees a sentence as a string with one letter for each word. A phrase listed here gets the
letter of its role, and any other word a letter for its part of speech (see `symbols`).
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product

ROLES = {
    "is": "B",
    "was": "b",
    "means": "M",  # X means Y
    "defined_as": "D",  # X is defined as Y
    "does": "F",  # X consists of Y, X occurs when Y: the verb is part of the definition
    "called": "C",  # Y is called X
    "defines": "H",  # we define X as Y
    "we_call": "L",  # on appelle X Y
    "we_mean": "U",  # by X we mean Y; unter X versteht man Y
    "named": "K",  # a participle that ends the clause: Y wird als X bezeichnet
    "that_is": "I",
    "or": "O",
    "as": "S",
    "of": "o",
    "in_which": "W",
    "which": "w",
    "a": "a",
    "the": "d",
    "any": "y",
    "this": "t",  # points at something outside the sentence, or at one case among several
    "remark": "j",  # an adverb of argument, which a definition seldom has
    "opinion": "z",  # judges, compares or counts off
    "not": "!",
}
# Every defining sentence holds one of these, or telling punctuation.
_TELLING = "is means defined_as does called defines we_call we_mean named"
_ASIDE = r"\(\p{Ll}[\p{L}-]+ \p{L}[^()\d]*\)|—| – |: \p{Ll}"


@dataclass(frozen=True, eq=False)
class Cues:
    # For each role, phrases with commas between them. "refer|refers to" is two phrases, and
    # COMMA stands for a comma in one.
    phrases: dict[str, str]
    # A regex for a heading or a lead-in that announces definitions.
    announcement: str
    # Labels that stand before a colon as a term would, in any kind of text.
    labels: str
    # Whether a participle or an infinitive stands at the end of its clause.
    verb_last: bool = False

    def of(self, *roles: str) -> list[tuple[str, ...]]:
        return [
            words
            for role in roles
            for phrase in self.phrases.get(role, "").split(",")
            for words in product(
                *(word.split("|") for word in phrase.replace("COMMA", ",").split())
            )
            if words
        ]

    def regex(self, *roles: str) -> str:
        """Matches the roles' phrases in running text, the longest first."""
        texts = sorted({" ".join(words) for words in self.of(*roles)}, key=lambda t: (-len(t), t))
        escaped = (re.escape(text).replace("\\ ", " ") for text in texts)
        return "(?:" + "|".join(re.sub("' ?", "['’]", text) for text in escaped) + ")"

    @cached_property
    def symbols(self) -> dict[tuple[str, ...], str]:
        return {words: ROLES[role] for role in self.phrases for words in self.of(role)}

    @cached_property
    def telling(self) -> str:
        """A regex for the sentences that are worth tagging. It saves most of the time."""
        verbs = self.regex(*_TELLING.split())
        # At the start of a sentence the first letter is a capital, so it is left out.
        opening = "|".join(" ".join(words)[1:] for words in self.of("we_call", "defines"))
        insertion = self.regex("a", "the", "or", "which", "in_which", "that_is")
        return rf"[ ,(]{verbs}[ ,:;.)]|^.(?:{opening}) |(?:[,;] |\(){insertion}[ ,]|{_ASIDE}"


_ENGLISH = Cues(
    {
        "is": "is, are",
        "was": "was, were",
        "means": """
            means, mean, shall|will mean, refer|refers to, shall refer to, denotes,
            denote, designates, signifies, stands for,
            is|are used to describe|mean|denote, is the|a name|term|word for,
            is|are short for
        """,
        "defined_as": "defined as, understood as, understood to mean, defined to be",
        "does": """
            describes, measures, consist|consists of, is|are composed|comprised of,
            is|are made up of,
            occur|occurs|arise|arises|happen|happens|exist|exists|results when|if|where,
            form|forms when, takes place when,
            states|holds|says|argues|asserts|posits|suggests that, involves, represents,
            shows, is|are characterized|characterised by, comprises, encompasses,
            is|are responsible for, is|are based on
        """,
        "called": """
            called, known as, termed, referred to as, dubbed, known collectively as,
            referred to collectively as, said to be, described as, we call
        """,
        "defines": "define, defines, call, calls",
        "we_mean": "we mean, they mean, is meant, we understand",
        "that_is": "i.e., that is COMMA, that is to say, meaning, in other words",
        "or": "or",
        "as": "as",
        "of": "of",
        "in_which": "in|by|through|during|under which, where, whereby, wherein",
        "which": "which, who, that, whose",
        "a": "a, an",
        "the": "the, the term|word, the concept|notion|idea of",
        "any": "any, all, every",
        "this": """
            this, these, those, such, it, its, they, their, our, your, my, his, her,
            another, other, both, each, some, many, most, several, there, here
        """,
        "remark": """
            also, however, still, therefore, thus, very, too, only, now, often, itself,
            themselves
        """,
        "opinion": """
            important, good, better, best, likely, possible, difficult, easy, useful,
            common, same, similar, different, example, examples, major, key, main,
            critical, essential, crucial, first, second, third, next, last, final, new,
            typical, following, present
        """,
        "not": "not, no, never",
    },
    announcement=r"definition(?:s|$)|glossary|terminology|meaning|(?:defined|key) terms",
    labels="""
        note notes tip hint warning caution important example examples see source figure
        table default answer question background objective objectives aim purpose method
        methods design setting result results conclusion conclusions summary
    """,
)
_FRENCH = Cues(
    {
        "is": "est, sont",
        "was": "était, étaient",
        "means": """
            désigne, désignent, désignera, signifie, signifient,
            s' entend|entendent de|comme, s' entend|entendent d', s' entend|entendent,
            se définit|définissent comme|par, fait|font référence à,
            se réfère|réfèrent à, veut dire
        """,
        "defined_as": "défini|définie|définis|définies comme",
        "does": """
            consiste|consistent à|en, se compose|composent de|d', décrit, mesure,
            représente, correspond|correspondent à|au|aux,
            se produit|produisent lorsque|quand|lorsqu',
            se caractérise|caractérisent par
        """,
        "called": """
            appelé|appelée|appelés|appelées, dénommé|dénommée|dénommés|dénommées,
            nommé|nommée|nommés|nommées, connu|connue|connus|connues sous le nom de|d',
            qu' on appelle|nomme, que l' on appelle|nomme
        """,
        "we_call": "on entend par, on appelle|nomme|définit, on désigne par, nous appelons",
        "we_mean": "on entend, il faut entendre, nous entendons",
        "that_is": "c' est-à-dire, à savoir, autrement dit",
        "or": "ou",
        "as": "comme",
        "of": "de, d', du, des",
        "in_which": "dans|par|selon lequel|laquelle|lesquels|lesquelles, au cours duquel",
        "which": "qui, que, qu', dont, où",
        "a": "un, une",
        "the": "le, la, les, l', le terme|mot, l' expression, la notion de|d'",
        "any": "tout, toute, tous, toutes",
        "this": """
            ce, c', cet, cette, ces, cela, ceci, il, ils, elle, elles, son, sa, ses,
            leur, leurs, notre, nos, votre, vos, autre, autres, chaque, certains,
            certaines, plusieurs
        """,
        "remark": "aussi, également, cependant, donc, toutefois, très, trop, souvent",
        "opinion": """
            important, importante, bon, bonne, meilleur, meilleure, possible, même,
            exemple, essentiel, essentielle, majeur, seul, seule, premier, première,
            deuxième, dernier, dernière, suivant, suivante, suivants
        """,
        "not": "ne, n', pas, jamais",
    },
    announcement=r"définition|glossaire|lexique|terminologie|entend par|signification",
    labels="""
        note remarque astuce attention avertissement exemple exemples voir source figure
        tableau réponse question contexte objectif objectifs méthode méthodes résultats
        conclusion résumé
    """,
)
_GERMAN = Cues(
    {
        "is": "ist, sind",
        "was": "war, waren",
        "means": "bedeutet, bedeuten, meint, steht für",
        "defined_as": "definiert als",
        "does": "beschreibt, besteht|bestehen aus, liegt|liegen vor, umfasst, misst, besagt",
        "called": "nennt man, heißt, heißen, bezeichnet man als, nennen wir",
        "we_call": "man bezeichnet als, man versteht unter",
        "we_mean": "versteht|bezeichnet man, verstehen|bezeichnen wir, gilt, gelten",
        "named": "bezeichnet, bezeichnen, genannt, verstanden, definiert",
        "that_is": "d.h., d. h., das heißt",
        "or": "oder",
        "as": "als",
        "of": "des, von",
        "which": "welche, welcher, welches, deren, dessen, denen",
        "a": "ein, eine, einen, einem",
        "the": "der, die, das, den, dem, der begriff|ausdruck",
        "any": "jede, jeder, jedes, jeden, alle, sämtliche",
        "this": """
            dies, diese, dieser, dieses, diesem, diesen, es, er, sie, seine, ihr, ihre,
            unser, unsere, andere, weitere, solche, einige, viele, hier, dabei, dazu
        """,
        "remark": "auch, jedoch, aber, daher, also, sehr, nur, oft, noch",
        "opinion": """
            wichtig, wichtige, wichtiger, wichtiges, gute, guter, gutes, beste, möglich,
            gleiche, beispiel, erste, zweite, letzte, nächste, folgende
        """,
        "not": "nicht, kein, keine, nie",
    },
    announcement=r"begriff|definition|glossar|terminologie|im sinne diese|bedeutung",
    labels="""
        hinweis anmerkung tipp achtung warnung wichtig beispiel beispiele siehe quelle
        abbildung tabelle antwort frage hintergrund ziel methode methoden ergebnis
        ergebnisse fazit schlussfolgerung zusammenfassung
    """,
    verb_last=True,
)
_DUTCH = Cues(
    {
        "is": "is, zijn",
        "was": "was, waren",
        "means": "betekent, betekenen, verwijst|verwijzen naar, staat voor, duidt op",
        "defined_as": "gedefinieerd|omschreven als",
        "does": "beschrijft, bestaat|bestaan uit, omvat, meet, houdt in, ontstaat wanneer|als",
        "called": "noemt men, noemen we|wij, heet, heten, bekend als",
        "we_call": "men verstaat onder, we verstaan onder, wordt verstaan onder",
        "we_mean": "wordt|worden verstaan|bedoeld, verstaat|bedoelt men, verstaan|bedoelen we|wij",
        "named": "genoemd, verstaan, bedoeld, aangeduid",
        "that_is": "d.w.z., dat wil zeggen",
        "or": "of, ofwel, oftewel",
        "as": "als",
        "of": "van",
        "in_which": "waarin",
        "which": "die, dat, welke, waarvan",
        "a": "een",
        "the": "de, het, de term, het begrip",
        "any": "elk, elke, ieder, iedere, alle",
        "this": """
            dit, deze, hij, zij, ze, hun, ons, onze, uw, ander, andere, sommige, veel,
            er, hier
        """,
        "remark": "ook, echter, dus, daarom, zeer, erg, vaak, nog",
        "opinion": """
            belangrijk, belangrijke, goed, goede, beste, mogelijk, dezelfde, voorbeeld,
            enige, eerste, tweede, laatste, volgende
        """,
        "not": "niet, geen, nooit",
    },
    announcement=r"begrip|definitie|woordenlijst|terminologie|verstaan onder|betekenis",
    labels="""
        opmerking noot tip waarschuwing belangrijk voorbeeld voorbeelden zie bron figuur
        tabel antwoord vraag achtergrond doel methode methoden resultaten conclusie
        samenvatting
    """,
    verb_last=True,
)
_SPANISH = Cues(
    {
        "is": "es, son",
        "was": "era, eran, fue, fueron",
        "means": """
            significa, significan, significará, designa, designan,
            se refiere|refieren a, se define|definen|entiende|entienden como,
            hace|hacen referencia a, quiere decir
        """,
        "defined_as": "definido|definida|definidos|definidas como",
        "does": """
            consiste|consisten en, se compone|componen de, consta de, describe, mide,
            representa, ocurre cuando, se produce cuando,
            se caracteriza|caracterizan por
        """,
        "called": """
            llamado|llamada|llamados|llamadas,
            denominado|denominada|denominados|denominadas,
            conocido|conocida|conocidos|conocidas como, recibe|reciben el nombre de,
            se conoce|conocen como
        """,
        "we_call": """
            se entiende|entenderá|entienden|entenderán por, entendemos por, llamamos,
            se denomina|denominan|llama|llaman, se considera|considerará
        """,
        "we_mean": "se entiende|entenderá, entendemos",
        "that_is": "es decir, esto es, o sea",
        "or": "o",
        "as": "como",
        "of": "de, del",
        "in_which": "en|por|mediante el|la|los|las que|cual|cuales, donde",
        "which": "que, cuyo, cuya, cuyos, cuyas",
        "a": "un, una, unos, unas",
        "the": "el, la, los, las, el término, el concepto de",
        "any": "todo, toda, todos, todas, cualquier, aquel, aquella, aquellos, aquellas",
        "this": """
            este, esta, esto, estos, estas, ese, esa, eso, su, sus, nuestro, nuestra,
            otro, otra, otros, otras, cada, algunos, algunas, muchos, muchas, aquí
        """,
        "remark": "también, además, muy, todavía",
        "opinion": """
            importante, importantes, buen, buena, mejor, posible, mismo, misma, ejemplo,
            esencial, único, única, primer, primera, segundo, segunda, último, última,
            siguiente
        """,
        "not": "no, nunca",
    },
    announcement=r"definici|glosario|terminología|entenderá por|entiende por|significado",
    labels="""
        nota consejo atención advertencia importante ejemplo ejemplos véase fuente figura
        tabla respuesta pregunta antecedentes objetivo objetivos método métodos resultados
        conclusión conclusiones resumen
    """,
)
CUES = {"en": _ENGLISH, "fr": _FRENCH, "de": _GERMAN, "nl": _DUTCH, "es": _SPANISH}
