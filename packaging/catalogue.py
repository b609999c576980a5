"""Brings each translation up to date with the source: new texts get empty entries, and unused ones go."""

from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = ROOT / "resources" / "locale"

_KEYWORDS = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2)}
_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]


def template() -> polib.POFile:
    """Every text of both packages and of the report, with the files that use it."""
    entries: dict[str, polib.POEntry] = {}
    for folder in ("app", "roccore", "resources"):
        for name, _line, message, *_rest in extract_from_dir(ROOT / folder, _METHODS, keywords=_KEYWORDS):
            one, *many = (message,) if isinstance(message, str) else message
            forms = {"msgid_plural": many[0], "msgstr_plural": {0: ""}} if many else {}
            entry = entries.setdefault(one, polib.POEntry(msgid=one, **forms))
            place = (Path(folder, name).as_posix(), "")
            if place not in entry.occurrences:
                entry.occurrences.append(place)
    found = polib.POFile()
    found.extend(entries.values())
    return found


def main() -> None:
    wanted = template()
    for path in CATALOGUES.glob("*.po"):
        catalogue = polib.pofile(str(path), wrapwidth=0)
        catalogue.merge(wanted)
        catalogue[:] = [entry for entry in catalogue if not entry.obsolete]
        catalogue.sort(key=lambda entry: (entry.occurrences, entry.msgid))
        catalogue.save()
        print(f"{path.name}: {len(catalogue.untranslated_entries())} of {len(catalogue)} texts need translating")


if __name__ == "__main__":
    main()
