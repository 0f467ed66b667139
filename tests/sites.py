"""Small web sites, each with the furniture of another kind of generator."""

from tests.saved_files import save

PARTS = ["boiler", "condenser", "fan", "rotor", "valve"]
_CONTENT = "\n<h1>{part}</h1>\n<p>The {part} runs in <em>winter</em>.</p>\n"
TEMPLATES = {
    "bare": _CONTENT,
    "table": '<div class=x><table><tr><th>On the {part}<tr><td><a href="{before}.html">Prev</a>'
    '<th>Chapter on the {before}<td><a href="{after}.html"><img alt=Next></a></table></div>'
    f"<div class=y>{_CONTENT}</div>"
    '<div class=z><a href="https://example.org/bugs">Report a bug</a></div>',
    "titles only": f"<div>{_CONTENT}</div>"
    '<div class=q><a href="{before}.html">« {before}</a> '
    '<a href="{after}.html">{after} »</a></div>',
    "no classes": "<p>Plumbing handbook</p>"
    f"{_CONTENT}<hr><p>Printed on day {{number}}. All rights are reserved.</p>",
    "side column": "<table><tr><td><h3>Quick links</h3><a href=/shop>Spare parts</a><br>"
    f"<a href=/jobs>Careers</a><td>{_CONTENT}<div class=ask>Was this page helpful?</div></table>",
}


def content(part):
    return f"{part}\n\nThe {part} runs in winter."


def save_site(folder, template, parts=PARTS):
    for number, part in enumerate(parts):
        before, after = parts[number - 1], parts[(number + 1) % len(parts)]
        page = TEMPLATES[template].format(part=part, before=before, after=after, number=number)
        save(folder, f"{part}.html", page)
