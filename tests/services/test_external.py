import pytest

from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.services.external import Connections, without_secrets


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        (
            "mongodb://me:hunter2@a:1,b:2/?tlsCertificateKeyFilePassword=hunter2",
            "mongodb://a:1,b:2",
        ),
        ("mongodb+srv://me:hun/ter@2@a.example", "mongodb+srv://a.example"),
        ("mongodb://me:hunter?2@a", "mongodb://..."),
        ("sc://a:1/;token=hunter@2", "sc://a:1"),
        ("yarn", "yarn"),
    ],
)
def test_an_address_shows_no_secret(uri, shown):
    assert without_secrets(uri) == shown


@pytest.mark.parametrize("text", ["mongo: mongodb://me:hunter2@a", "spark: [hunter2", "hunter2"])
def test_a_bad_file_is_named_and_not_quoted(tmp_path, text):
    (tmp_path / "connections.yaml").write_text(text)
    with pytest.raises(TermloomError, match=r"connections\.yaml is not valid") as caught:
        Connections.of(Home(tmp_path))
    assert "hunter2" not in str(caught.value)
