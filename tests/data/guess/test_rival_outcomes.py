import pandas as pd
import pytest

from roccore.analysis import Analyzer
from roccore.errors import ChoiceNeeded
from roccore.settings import File, Settings, Source
from tests.support import REFERENCE


@pytest.mark.parametrize("name", ["advanced", "severe_aki", "metastasis", "是否转移"])
def test_the_state_of_a_disease_is_a_rival_of_an_event(tmp_path, name):
    pd.read_csv(REFERENCE / "cohort.csv").rename(columns={"advanced": name}).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(ChoiceNeeded) as caught:
        Analyzer().run(Settings((Source(File(str(tmp_path / "a.csv")), scores=("enzyme",)),)))
    assert (caught.value.field, caught.value.candidates[:2]) == ("label", ("relapse", name))
