"""German. Compounds are written as one word, so most terms are single nouns."""

from termloom.text.languages import GenderCue, Language, word_set

_DECLINED = " ".join(
    stem + ending
    for stem in word_set("""
        all ander dein dies ein einig etlich folgend ihr jed jeglich jen kein manch mehrer mein
        sämtlich sein solch unser viel welch wenig entsprechend genannt jeweilig obig sonstig
    """)
    for ending in ("", "e", "em", "en", "er", "es")
)

LANGUAGE = Language(
    code="de",
    filters="""
        NOUN
        ADJ+ NOUN
        NOUN NOUN
        NOUN ("der"|"des"|"von") ADJ? NOUN
        NOUN NUMBER
        ("in"|"ex") ("vitro"|"vivo"|"situ")
        ADJ
    """,
    stop_words=word_set(f"""
        ab aber allerdings als also am an anhand ans auch auf aufgrund aus außer außerdem außerhalb
        bei beide beiden beim bereits bevor bin bis bist bzw da dabei dadurch dafür dagegen daher
        damit danach dann daran darauf daraus darf darin darüber darum das dass daß dasselbe davon
        dazu dem demselben den denen denn dennoch denselben der deren derer derselben des deshalb
        dessen dich die dieselbe dieselben dir doch dort du durch dürfen eben ebenfalls ebenso
        eigene eigenen eigener einmal entweder er es etwa etwas euch falls für ganz gar gegen
        gegenüber gemäß gewesen habe haben hat hatte hätte hatten hätten hier hierbei hinter ich ihm
        ihn ihnen im immer in indem innerhalb ins insbesondere ist ja je jedoch jemand jetzt jeweils
        kann kaum können könnte könnten konnte konnten man mehr meist meisten mich mir mit mittels
        muss muß müssen nach nachdem neben nicht nichts nie niemand noch nun nur ob obwohl oder oft
        ohne pro schon sehr sei seien seit selbst sich sie sind so sodass sofern sogar soll sollen
        sollte sollten somit sondern sonst soweit sowie sowohl statt trotz über um und uns unter
        verschiedene verschiedenen verschiedener vom von vor während wann war wäre waren warum was
        weder wegen weil weitere weiteren weiterer wem wen wenn wer werde werden wie wieder wir wird
        wo wobei worden wurde würde wurden würden zu zudem zum zur zwar zwischen {_DECLINED} zwei
        drei vier fünf sechs sieben acht neun zehn ca d.h. etc ggf u.a. usw vgl z.b. vitro vivo situ
    """),
    abbreviations=word_set("""
        abb abs al art b bd bspw bzw ca d dr evtl ggf gl h hrsg inkl kap mio mrd nr prof s sog st
        tab u vgl z
    """),
    reference_words=word_set("""
        abb abbildung abs absatz abschnitt anhang art artikel band bd beispiel bild buchstabe
        fußnote gl gleichung kap kapitel nr nummer paragraph punkt satz schritt seite seiten tab
        tabelle teil ziffer
    """),
    indefinite_words=word_set("ein eine einem einen einer eines jede jeder jedes"),
    genitive_words=word_set("der des von"),
    naming_phrases=word_set("sogenannte sogenannten sogenannter sogenanntes begriff"),
    defining_verbs=word_set("ist sind bezeichnet"),
    kind_words=word_set("""
        ebene faktor generation grad gruppe kategorie klasse modell phase schicht serie stadium
        stufe typ version
    """),
    capital_nouns=True,
    linking_words=word_set("der des von"),
    gender_cues=(
        GenderCue(frozenset(), "e$", "f", or_plural=True),
        GenderCue(frozenset(), "e[ms]$", "mn"),
        GenderCue(word_set("das ans ins"), None, "n"),
        GenderCue(word_set("dem des einem eines diesem dieses am beim im vom zum"), None, "mn"),
        GenderCue(word_set("dieses jedes"), "e$", "n"),
        GenderCue(word_set("ein kein"), None, "mn"),
        GenderCue(word_set("ein kein"), "er$", "m"),
        GenderCue(word_set("ein kein"), "es$", "n"),
        GenderCue(word_set("einen jeden"), None, "m"),
        GenderCue(word_set("den diesen keinen"), None, "m", or_plural=True),
        GenderCue(word_set("eine einer jede zur"), None, "f"),
        GenderCue(word_set("die diese keine"), None, "f", or_plural=True),
        GenderCue(word_set("der dieser jeder"), None, "mf", or_plural=True),
        GenderCue(word_set("der dieser jeder"), "en$", "f", or_plural=True),
        GenderCue(word_set("der dieser jeder"), "e$", "m"),
    ),
)
