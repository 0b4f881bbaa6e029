"""A script: the score on standard input becomes a last line of JSON, with its pages or with its MEI.

Its arguments are `svg` or `mei`, and Verovio's options as JSON.
"""

import json
import sys


def main() -> None:
    import verovio

    toolkit = verovio.toolkit()
    toolkit.setOptions(json.loads(sys.argv[2]))
    if not toolkit.loadData(sys.stdin.buffer.read().decode()):
        results = []
    elif sys.argv[1] == "mei":
        results = [toolkit.getMEI()]
    else:
        results = [toolkit.renderToSVG(page + 1) for page in range(toolkit.getPageCount())]
    print(f"\n{json.dumps(results)}")


if __name__ == "__main__":
    main()
