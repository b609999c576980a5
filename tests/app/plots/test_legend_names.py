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
