import pytest
from PySide6.QtGui import QFont, QFontMetricsF

from app.plots.legend import shortened


@pytest.mark.parametrize("horizon", ["36 months", "futime = 36"])
@pytest.mark.parametrize("group", ["", ", female"])
def test_a_narrow_legend_keeps_the_horizon(qapp, horizon, group):
    metrics, name = QFontMetricsF(QFont()), f"high-sensitivity troponin ({horizon}){group}"
    assert shortened(name, metrics, 1000) == name
    for width in (70, 120, 170):
        text = shortened(name, metrics, width)
        assert "36" in text
        assert metrics.horizontalAdvance(text) <= width + 1


def test_a_narrow_legend_keeps_a_band_whole(qapp):
    metrics, band = QFontMetricsF(QFont()), ", 61.66 ≤ age < 65.08"
    width = metrics.horizontalAdvance(band) + 50
    text = shortened("high-sensitivity troponin" + band, metrics, width)
    assert text.endswith(band) and metrics.horizontalAdvance(text) <= width + 1
