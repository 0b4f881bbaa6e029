"""A script: the score on standard input becomes a last line of JSON, with a picture of each system.

Its arguments are Verovio's name for the format, and the width in tenths of a millimetre.
"""

import json
import sys

_OPTIONS = {
    "systemMaxPerPage": 1,
    "pageHeight": 60_000,
    "adjustPageHeight": True,
    "pageMarginTop": 8,
    "pageMarginBottom": 12,
    "pageMarginLeft": 36,  # a brace hangs outside its system
    "pageMarginRight": 10,
    "spacingStaff": 8,
    "lyricWordSpace": 1.8,
    "breaks": "auto",
    "header": "none",
    "footer": "none",
    "mdivAll": True,
    "expandNever": True,
    "svgViewBox": True,
    "svgFormatRaw": True,
    "xmlIdSeed": 1,  # so that equal scores give equal pictures
}


def main() -> None:
    import verovio

    toolkit = verovio.toolkit()
    toolkit.setOptions(_OPTIONS | {"inputFrom": sys.argv[1], "pageWidth": int(sys.argv[2])})
    count = toolkit.getPageCount() if toolkit.loadData(sys.stdin.buffer.read().decode()) else 0
    systems = [toolkit.renderToSVG(page + 1) for page in range(count)]
    print(f"\n{json.dumps(systems)}")


if __name__ == "__main__":
    main()
