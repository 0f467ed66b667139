"""Dutch. Compounds are written as one word, so most terms are single nouns."""

from termloom.text.languages import GenderCue, Language, word_set

LANGUAGE = Language(
    code="nl",
    filters="""
        NOUN
        ADJ+ NOUN
        ADJ* PARTICIPLE ADJ* NOUN
        NOUN NOUN
        NOUN "van" ADJ? NOUN
        NOUN NUMBER
        ("in"|"ex") ("vitro"|"vivo"|"situ") NOUN?
        ADJ
    """,
    stop_words=word_set("""
        aan achter af al aldus alle alleen allemaal alles als alsmede alsof alsook altijd ander
        andere anderen anders behalve beide ben bent bij bijna bijvoorbeeld binnen boven bovendien
        buiten daar daarbij daardoor daarin daarmee daarna daarnaast daarom daarop daarvan daarvoor
        dan dankzij dat de den der dergelijk dergelijke des deze dezelfde die dit diverse doch door
        doordat dus echter een één eens eigen elk elkaar elke en enige enkel enkele er erg ervan
        even eveneens geen geweest geworden haar had hadden heb hebben hebt heeft heel hele hem hen
        het hetgeen hetzelfde hier hierbij hierdoor hierin hiermee hiervan hiervoor hij hoe hoewel
        hun ieder iedere iedereen iemand iets ik immers in indien inzake is je jij jou jouw jullie
        kan kon konden krachtens kun kunnen kunt maar mag me mee meer meerdere meest meestal meeste
        men met mij mijn minder moest moet moeten mogen na naar naast nadat namelijk nee niemand
        niet niets noch nog nooit nu of ofwel om omdat ondanks onder ons onze ook op over
        overeenkomstig per reeds sinds slechts sommige soms steeds te tegen ten tenzij ter terwijl
        tevens tijdens toch toe toen tot tussen u uit uw vaak van vanaf vanuit vanwege veel vele
        verschillende via volgens voor vooral voordat waar waaraan waarbij waardoor waarin waarmee
        waarom waarop waarvan waarvoor wanneer want waren was wat we weer weinig wel welk welke werd
        werden wie wij worden wordt zal ze zeer zelf zelfs zich zij zijn zo zo'n zoals zodat zodra
        zonder zou zouden zowel zulke zullen twee drie vier vijf zes zeven acht negen tien bijv bv
        d.w.z. enz etc m.b.t. o.a. t.o.v. vitro vivo situ
    """),
    abbreviations=word_set("al art bijv blz bv ca dhr dr fig ing ir mevr mr nr p pp prof resp vgl"),
    reference_words=word_set("""
        afb afbeelding afdeling alinea art artikel artikelen bijlage blz boek deel fig figuur
        grafiek hoofdstuk leden lid noot nr pagina paragraaf punt stap tabel titel vergelijking
        voorbeeld
    """),
    indefinite_words=word_set("een elk elke"),
    genitive_words=word_set("van"),
    naming_phrases=word_set("zogenaamd zogenaamde zogeheten term begrip"),
    defining_verbs=word_set("is zijn betekent"),
    kind_words=word_set("""
        categorie factor fase generatie graad groep klasse laag model niveau serie stadium type
        versie
    """),
    past_participle=r"^(?:\w*ge|be|ver|ont|her|er|over|onder)\w+(?:[dt]e?|en)$",
    present_participle=r"nde?$",
    linking_words=word_set("van"),
    gender_cues=(
        GenderCue(word_set("het dit elk ieder"), None, "n"),
        GenderCue(word_set("de deze elke iedere"), None, "m", or_plural=True),
        GenderCue(word_set("een"), "e$", "m"),
        GenderCue(word_set("een"), "(?:[^en]|[^e]n)$", "n"),
    ),
)
