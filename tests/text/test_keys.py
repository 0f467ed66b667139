import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.languages import NAMES
from termloom.text.keys import word_keys
from termloom.text.languages import find_language


def keys(words, code="en"):
    return word_keys(pl.Series(words, dtype=pl.String), find_language(code)).to_list()


def cases(**by_language):
    return [(code, case) for code, text in by_language.items() for case in text.split()]


SAME = cases(
    en="""
        bearing/bearings analysis/analyses criterion/criteria vertebra/vertebrae mouse/mice
        index/indices/indexes virus/viruses diagnosis/diagnoses leaf/leaves lens/lenses bias/biases
        gas/gases bacterium/bacteria woman/women cache/caches base/bases axis/axes life/lives
        cytokine/cytokines lentivirus/lentiviruses kinase/kinases thrombosis/thromboses
        glorptase/glorptases glorpopathy/glorpopathies glorpbox/glorpboxes
        dna/DNA hiv/HIV ACE/ACEs ssri/SSRI/SSRIs RCT/RCTs cns/CNS mRNA/mRNAs US/U.S.
        fuel-cell/Fuel‑Cells o'clock/o’clock IL-6/il–6
        tumor/tumours hemorrhage/haemorrhages edema/oedema pediatric/paediatric anemia/anaemia
        randomized/randomised center/centres analyze/analyse modeling/modelling sulfate/sulphate
        license/licence defense/defence program/programmes fiber/fibre estrogen/oestrogen
        glorpalization/glorpalisation hemoglorp/haemoglorp
    """,
    fr="""
        éolienne/éoliennes cheval/chevaux travail/travaux réseau/réseaux donnée/données
        public/publique/publics/publiques national/nationale/nationaux/nationales
        aérogénérateur/aérogénérateurs pot-de-vin/pots-de-vin manœuvre/manoeuvres
    """,
    nl="""
        paard/paarden molen/molens been/benen stad/steden overheid/overheden auto/auto's
        wet/wetten bedrijf/bedrijven kind/kinderen groot/grote financieel/financiële sprong/sprongen
        windturbineblad/windturbinebladen dressuurproef/dressuurproeven NGO/NGO's strijd/strĳd
    """,
    de="""
        Haus/Häuser/Hauses Anlage/Anlagen Zelle/Zellen Ergebnis/Ergebnisse Zentrum/Zentren
        Rotorblatt/Rotorblätter/Rotorblattes Wärmepumpe/Wärmepumpen Verfahren/Verfahrens
        elektrisch/elektrische/elektrischen erneuerbar/erneuerbaren Straße/Strasse
    """,
    es="""
        red/redes luz/luces acción/acciones país/países régimen/regímenes interés/intereses
        eólico/eólica/eólicas medida/medidas aerogenerador/aerogeneradores
    """,
)
APART = cases(
    en="""
        AIDS/aids WHO/who ACE/ace US/us bearing/bear news/new physics/physic data/datum goods/good
        means/mean genomics/genomic species/specie CNS/CN MS/M four/for tour/tor poet/pet
        filled/filed shoe/she cornea/corneum dive/diva
    """,
    fr="côte/côté cours/cour fonds/fond mesure/mesurer marine/marin porte/port éolienne/éolien",
    nl="keten/keet vermogen/vermoog gesloten/sluiten",
    de="Reifen/Reif Daten/Datum Stärke/stark Anlagen/anliegen",
    es="casa/caso política/político medida/medir término/termino",
)
UNCHANGED = cases(
    en="series species diabetes lens bias gas pancreas always status mellitus exercise promise",
    fr="prix pays temps corps processus avis",
    nl="proces basis kans galopperen",
    de="rahmen prozess unternehmen",
    es="crisis análisis virus",
)


@pytest.mark.parametrize(("code", "case"), SAME)
def test_variants_share_a_key(code, case):
    assert len(set(keys(case.split("/"), code))) == 1


@pytest.mark.parametrize(("code", "case"), APART)
def test_different_words_stay_apart(code, case):
    assert len(set(keys(case.split("/"), code))) == 2


@pytest.mark.parametrize(("code", "word"), UNCHANGED)
def test_a_base_form_is_its_own_key(code, word):
    assert keys([word], code) == [word]


def test_hyphens_and_possessives():
    words = ["'s", "a-b-c", "IL-6", "1-2-3", "AIDS-related", "’", "systems-of-systems", "C++"]
    expected = ["", "a b c", "il-6", "1–2–3", "AIDS related", "", "system of system", "c++"]
    assert keys(words) == expected


@pytest.mark.parametrize("code", NAMES)
def test_stop_words_are_not_inflections(code):
    words = sorted(w for w in find_language(code).stop_words if w.isalpha() and "ß" not in w)
    assert keys(words, code) == words


def test_a_language_with_no_lexicon_only_folds():
    assert keys(["Celle", "auto-bus"], "it") == ["celle", "auto bus"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text("aeinsAS1-–'.éß漢", min_size=1, max_size=8), max_size=8),
    st.sampled_from(list(NAMES)),
)
def test_a_key_depends_on_its_token_alone(words, code):
    found = keys(words, code)
    assert None not in found
    assert found == [keys([word], code)[0] for word in words]
