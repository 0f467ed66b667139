"""French."""

from termloom.text.languages import Language, word_set

_ADJ = "(ADJ|PARTICIPLE)"
_OF = """("de"|"d'"|"du"|"des"|"de" ("la"|"l'"))"""
_TO = """("à"|"au"|"aux"|"à" ("la"|"l'"))"""

LANGUAGE = Language(
    code="fr",
    filters=f"""
        NOUN
        NOUN ADJ* {_ADJ}
        NOUN ADJ? ("de"|"d'") NOUN ADJ* PARTICIPLE?
        NOUN ADJ? {_OF} NOUN ADJ* PARTICIPLE?
        NOUN ADJ? ({_TO}|"en"|"par"|"sans") NOUN ADJ*
        NOUN ({_OF}|{_TO}) NOUN ({_OF}|"à") NOUN ADJ?
        NOUN ("à"|"de") ADJ NOUN
        NOUN ("contre"|"sur") ("la"|"le"|"les"|"l'") NOUN
        NOUN "non" ADJ
        NOUN NOUN ADJ?
        ADJ NOUN
        NOUN NUMBER
        ("in"|"ex") ("vitro"|"vivo"|"situ")
        ADJ
    """,
    stop_words=word_set("""
        à afin ai aient ailleurs ainsi ait alors après assez au aucun aucune aujourd'hui auprès
        auquel aura auraient aurait auront aussi autant autour autre autres aux auxquelles auxquels
        avaient avait avant avec avez avoir avons ayant beaucoup bien c' ça car ce ceci cela celle
        celle-ci celles celles-ci celui celui-ci cependant certain certaine certaines certains ces
        cet cette ceux ceux-ci chacun chacune chaque chez ci comme comment contre d' dans de déjà
        depuis des dès desquelles desquels différentes différents divers diverses doit doivent donc
        dont du duquel durant également elle elles en encore entre envers environ es est et étaient
        était étant été êtes être eu eux hors ici il ils j' jamais je jusqu' jusque l' la là ladite
        laquelle le ledit lequel les lesdites lesdits lesquelles lesquels leur leurs lors lorsqu'
        lorsque lui m' ma mais malgré me même mêmes mes moi moins mon n' ne néanmoins ni non nos
        notamment notre nous on ont ou où outre par parce parfois parmi pendant peu peut peuvent
        plus plusieurs plutôt pour pourquoi pourtant près presque puis puisqu' puisque qu' quand
        quant que quel quelle quelles quelqu' quelque quelques quels qui quoi quoiqu' s' sa sans
        sauf se selon sera seraient serait seront ses si sinon soi soient soit son sont sous souvent
        suis sur surtout t' ta tandis tant te tel telle telles tels tes toi toujours tous tout toute
        toutefois toutes très trop tu un une vers via voici voilà vos votre vous y deux trois quatre
        cinq six sept huit dix al cf etc ibid vitro vivo situ
        présent présente présentes présents suivant suivante suivantes suivants échéant précité
        précitée précitées précités susmentionné susmentionnée susmentionnées susmentionnés
    """),
    abbreviations=word_set("al art cf chap dr env éq ex fig m mlle mm mme p pp pr réf st vol"),
    reference_words=word_set("""
        alinéa alinéas annexe annexes art article articles chap chapitre chapitres éq équation
        étape exemple fig figure figures graphique livre note page pages paragraphe paragraphes
        partie point points pp réf section tab tableau tableaux titre vol
    """),
    indefinite_words=word_set("un une chaque"),
    genitive_words=word_set("de d' du des"),
    naming_phrases=word_set("appelé appelée appelés appelées dit dite terme entend_par"),
    defining_verbs=word_set("est sont désigne"),
    kind_words=word_set("""
        catégorie classe couche facteur génération grade groupe mode modèle niveau phase série stade
        type version
    """),
    past_participle=r"(?:[éiu]e?s?|(?:mis|pris|quis|clus|crit|duit|truit|ert|int)(?:e|s|es)?)$",
    adjectives_follow=True,
    linking_words=word_set("à au aux contre d' de des du en l' la le les par sans sur"),
    compounding_words=("de", "d'", "à"),
    elision=r"(?i:jusqu|lorsqu|puisqu|quoiqu|quelqu|qu|[cdjlmnst])['’]",
)
