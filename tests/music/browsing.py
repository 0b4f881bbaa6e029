"""Looking at the player in a browser, and listening to it."""

from math import log2

# Notes each oscillator as it is scheduled. A second player of the same note is tuned sharp, and a vibrato is slow.
SPY = """
window.scheduled = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
  if (this.frequency.value > 20 && this.detune.value <= 0) scheduled.push([when, this.frequency.value]);
  start.call(this, when);
};
"""


def spy_on_sound(page):
    page.add_init_script(SPY)


def scheduled(page, count):
    """The next notes to be scheduled, each as its seconds after the first and its MIDI pitch."""
    notes = page.evaluate(
        """async (count) => {
          const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
          for (let tries = 0; scheduled.length < count && tries < 1000; tries++) await pause();
          return scheduled.splice(0).slice(0, count);
        }""",
        count,
    )
    return [(when - notes[0][0], round(69 + 12 * log2(hertz / 440))) for when, hertz in notes]


def click_bar(page, position, **options):
    page.locator("#score .bar").nth(position - 1).click(**options)


def holds(outer, inner):
    outer, inner = outer.bounding_box(), inner.bounding_box()
    middles = {axis: inner[axis] + inner[size] / 2 - outer[axis] for axis, size in (("x", "width"), ("y", "height"))}
    return 0 < middles["x"] < outer["width"] and 0 < middles["y"] < outer["height"]
