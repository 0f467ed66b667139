"""Spanish."""

from termloom.text.languages import Language, word_set

_OF = """("de"|"del"|"de" ("la"|"las"|"los"))"""
_TO = """("a"|"al"|"a" ("la"|"las"|"los"))"""

LANGUAGE = Language(
    code="es",
    filters=f"""
        NOUN
        NOUN ADJ* (ADJ|PARTICIPLE)
        NOUN ADJ? "de" NOUN ADJ* PARTICIPLE?
        NOUN ADJ? {_OF} NOUN ADJ* PARTICIPLE?
        NOUN ADJ? ({_TO}|"en"|"por"|"sin") NOUN ADJ*
        NOUN ({_OF}|{_TO}) NOUN {_OF} NOUN ADJ?
        NOUN ("contra"|"sobre") ("el"|"la"|"las"|"los") NOUN
        NOUN ("a"|"de") ADJ NOUN
        NOUN "no" ADJ
        NOUN NOUN ADJ?
        ADJ NOUN
        NOUN NUMBER
        ("in"|"ex") ("vitro"|"vivo"|"situ")
        ADJ
    """,
    stop_words=word_set("""
        a acerca además ahí ahora al algo alguien algún alguna algunas alguno algunos allí ambas
        ambos ante antes aquel aquella aquellas aquello aquellos aquí así aun aún aunque cada casi
        cierta ciertas cierto ciertos como cómo con contra cual cuál cuales cualquier cuando cuándo
        cuanto cuya cuyas cuyo cuyos de debe deben del demás demasiado dentro desde después dicha
        dichas dicho dichos diversas diversos donde dónde durante e el él ella ellas ello ellos en
        entonces entre era eran es esa esas ese eso esos esta está ésta estaba estaban están estar
        estas éstas este éste esto estos éstos fue fueron ha haber había habían hacia han hasta hay
        he hemos incluso la las le les lo los luego más me mediante menos mi mí mientras mis misma
        mismas mismo mismos mucha muchas mucho muchos muy nada nadie ni ningún ninguna ninguno no
        nos nosotros nuestra nuestras nuestro nuestros nunca o os otra otras otro otros para pero
        poca pocas poco pocos por porque puede pueden pues que qué quien quién quienes se sea sean
        según será serán sería si sí sido siempre siendo sin sino sobre solo sólo somos son soy su
        sus tal tales también tampoco tan tanto te ti toda todas todavía todo todos tras través tu
        tú tus u un una unas uno unos usted ustedes varias varios y ya yo dos tres cuatro cinco seis
        siete ocho nueve diez cf etc ibid vitro situ
    """),
    abbreviations=word_set("aprox art cap cf dr dra ec ej fig núm p pág págs pp ref sr sra ud vol"),
    reference_words=word_set("""
        anexo apartado apartados apéndice art artículo artículos cap capítulo capítulos cuadro ec
        ecuación ejemplo fig figura figuras gráfico letra nota núm pág página páginas párrafo parte
        paso pp punto ref sección tabla tablas título vol
    """),
    indefinite_words=word_set("un una cada"),
    genitive_words=word_set("de del"),
    naming_phrases=word_set("llamado llamada denominado denominada término entiende_por"),
    defining_verbs=word_set("es son designa"),
    kind_words=word_set("""
        capa categoría clase estadio factor fase generación grado grupo modelo modo nivel serie tipo
        versión
    """),
    past_participle=r"(?:[aií]d|uest|iert|crit|uelt|ech)[oa]s?$",
    adjectives_follow=True,
    linking_words=word_set("a al contra de del el en la las los por sin sobre"),
    compounding_words=("de",),
)
