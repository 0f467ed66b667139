"""English."""

from termloom.text.languages import Language, word_set

# These are stop words, so they enter a term only through a filter that quotes them.
_LATIN = "vitro vivo situ silico utero novo facto jure priori posteriori hoc bona fide capita quo"

LANGUAGE = Language(
    code="en",
    filters="""
        NOUN
        NOUN NOUN+
        ADJ+ NOUN+
        NOUN+ ADJ+ NOUN+
        (ADJ|NOUN)* PARTICIPLE (PARTICIPLE|ADJ)* NOUN+
        (ADJ|NOUN)* NOUN "of" (ADJ|NOUN)* NOUN
        (ADJ|NOUN)* NOUN POSSESSIVE ADJ* NOUN+
        (ADJ|NOUN)* NOUN NUMBER (ADJ* NOUN+)?
        ("in"|"ex") ("vitro"|"vivo"|"situ"|"silico"|"utero") (ADJ* NOUN+)?
        ("de" ("novo"|"facto"|"jure") | "a" ("priori"|"posteriori") | ("ad"|"post") "hoc") NOUN*
        ("bona" "fide" | "per" "capita" | "status" "quo") NOUN*
        ADJ
    """,
    stop_words=word_set(f"""
        's a about above accordance according across aforementioned aforesaid after afterwards
        again against al albeit alia all almost along already also although always am amid among
        amongst an and another any anybody anyone anything anywhere are aren't around as at be
        because been before behalf behind being below beneath beside besides between beyond both
        but by can't cannot cf could couldn't did didn't do does doesn't doing don't done down due
        during e.g. each eg eight either else elsewhere enough et etc even ever every everybody
        everyone everything everywhere except few fewer five for foregoing former forth four from
        further furthermore had hadn't has hasn't have haven't having he hence her here hereafter
        hereby herein hereinafter hereof hereto hereunder herewith hers herself him himself his how
        however i i'd i'll i'm i've i.e. ibid ie if in indeed instead into is isn't it its itself
        just latter least less lieu many may me meanwhile might more moreover most much must my
        myself namely neither never nevertheless nine no nobody none nonetheless nor not nothing
        notwithstanding now nowhere of off often on once one ones only onto or other others
        otherwise ought our ours ourselves out over own per perhaps pursuant quite rather regard
        regardless respective respectively same seq seven several shall she should
        shouldn't since six so some somebody someone something sometimes somewhat somewhere spite
        such ten than that the their theirs them themselves then there thereafter thereby therefore
        therein thereof thereon thereto thereunder therewith these they they'd they'll they're
        they've this those though three through throughout thus to too toward towards two under
        unless unlike until unto up upon us various versus very via viz vs was wasn't we we'd we'll
        we're we've were weren't what whatever when whenever where whereas whereby wherein whereof
        wherever whether which whichever while whilst who whoever whom whose why with within
        without won't would wouldn't yes yet you you'd you'll you're you've your yours yourself
        yourselves {_LATIN}
    """),
    abbreviations=word_set("al approx art ca cf dr eq fig figs mr mrs ms no pp prof ref st vol vs"),
    reference_words=word_set("""
        annex appendix art article articles chapter chapters clause eq equation equations example
        exhibit fig figs figure figures footnote item no note page pages para paragraph paragraphs
        part pp ref schedule section sections step subparagraph subsection tab table tables vol
    """),
    indefinite_words=word_set("a an each every"),
    genitive_words=word_set("of"),
    naming_phrases=word_set("called termed so-called term known_as defined_as"),
    defining_verbs=word_set("is are means denotes"),
    kind_words=word_set("""
        category class factor generation grade group layer level mode model phase series stage
        subtype tier type version
    """),
    possessive=True,
    linking_words=word_set("of"),
    past_participle=r"(?:ed|en|wn|lt|nt|ound|ld|ade)$",
    present_participle=r"ing$",
)
