"""Offline pages and drawings, from templates with escaping on."""

import re
from functools import cache

import jinja2

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _environment(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("playthrough")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(package: str, template: str, /, **values: object) -> str:
    """Fill a template from the `templates` folder of `package`. A page extends the shared `page.html`."""
    return _NOT_IN_XML.sub("\ufffd", _environment(package).get_template(template).render(values))
