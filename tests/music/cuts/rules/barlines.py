from functools import partial

from tests.music.cuts.table import Rule

Barlines = partial(Rule, barlines=True)

RULES = {
    "a repeat sign leaves a plain barline": Barlines("c |: d :| e |]", "c | d | d | e |]"),
    "a piece that ended with a repeat sign ends with a final barline": Barlines("c |: d :|", "c | d | d |]"),
    "a double bar stays on every pass": Barlines("|: c || d :| e |]", "c || d | c || d | e |]"),
    "a final barline unrelated to the route stays": Barlines("|: c :| d |] e |]", "c | c | d |] e |]"),
    "the final barlines of a Fine and a jump become double bars until the end": Barlines(
        'c "Fine" |] d "D.C. al Fine" |]', "c || d || c |]"
    ),
    "a final barline that is passed twice becomes a double bar": Barlines(
        "|: c |] d :| e |]", "c || d | c || d | e |]"
    ),
    "a route that stops early ends with a final barline": Barlines(
        "c | d | e |]", "c | d |]", options={"order": "1-2"}
    ),
    "an excerpt that ends with a double bar still does": Barlines("|: c :| d ||", "c | c | d ||"),
}
