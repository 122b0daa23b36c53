"""Puts the page together, with the two scripts that its security policy lets run."""

import base64
import hashlib
from importlib import resources

import jinja2
import numpy as np
from matplotlib import colormaps
from matplotlib.colors import TABLEAU_COLORS, to_hex
from plotly.offline import get_plotlyjs

from mcsim.reporting.packing import Json

SCRIPTS = ("common", "maps", "tallies", "explorer", "geometry", "start")
COLOUR_MAPS = {
    "value": "viridis",
    "error": "plasma",
    "signed": "RdBu_r",
    "image": "gray_r",
    "light": "inferno",
}


def filled(**contents: object) -> str:
    """Text is escaped for HTML. `tojson` escapes <, > and &, so no name can end a script."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    scripts = [get_plotlyjs(), "\n".join(_text_of(f"browser/{name}.js") for name in SCRIPTS)]
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    return environment.from_string(_text_of("page.html.jinja")).render(
        scripts=scripts,
        script_hashes=" ".join(f"'sha256-{digest.decode()}'" for digest in digests),
        colours=_colours(),
        **contents,
    )


def _text_of(name: str) -> str:
    return resources.files("mcsim.reporting").joinpath(name).read_text(encoding="utf-8")


def _colours() -> Json:
    """Plotly takes a colour map as a list of stops."""
    shares = np.linspace(0, 1, 17).tolist()
    scales = {
        use: [[share, to_hex(colormaps[name](share))] for share in shares]
        for use, name in COLOUR_MAPS.items()
    }
    return {**scales, "series": list(TABLEAU_COLORS.values())}
