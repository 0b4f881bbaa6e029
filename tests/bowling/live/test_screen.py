import pytest
from rich.cells import cell_len

from playthrough.bowling import LiveSheet
from playthrough.bowling.live.screen import screen


@pytest.mark.parametrize(("variant", "frame"), [("ten-pin", "(8)/"), ("candlepin", "(7)2X")])
@pytest.mark.parametrize(("bowlers", "height"), [(2, 18), (6, 18), (12, 18), (12, 7)])
def test_the_bowler_who_is_up_stays_on_the_screen(tmp_path, variant, frame, bowlers, height):
    names = [f"{number:02} {'長い名前' * 9}" for number in range(bowlers)]
    sheet = LiveSheet(tmp_path / "sheet.txt", names, variant)
    for _ in range(2):
        sheet.enter(f"{frame} " * 4 * bowlers)
    for name in names:
        lines = screen(sheet, (80, height))
        assert len(lines) <= height
        assert max(map(cell_len, lines)) <= 80
        assert any(line.startswith(f"> {name[:2]}") and line.count(frame) == 8 for line in lines)
        sheet.enter(frame)
