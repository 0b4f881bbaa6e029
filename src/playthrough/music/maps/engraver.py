"""A script: the score on standard input, in the Verovio format named, becomes a last line of JSON with its pages."""

import json
import sys

_OPTIONS = {
    "pageWidth": 2800,
    "pageHeight": 6000,
    "adjustPageHeight": True,
    "breaks": "auto",
    "header": "none",
    "footer": "none",
    "mdivAll": True,
    "expandNever": True,
    "svgViewBox": True,
    "svgFormatRaw": True,
    "xmlIdSeed": 1,  # so that equal scores give equal pages
}


def main() -> None:
    import verovio

    toolkit = verovio.toolkit()
    toolkit.setOptions(_OPTIONS | {"inputFrom": sys.argv[1]})
    count = toolkit.getPageCount() if toolkit.loadData(sys.stdin.buffer.read().decode()) else 0
    pages = [toolkit.renderToSVG(page + 1) for page in range(count)]
    print(f"\n{json.dumps(pages)}")


if __name__ == "__main__":
    main()
