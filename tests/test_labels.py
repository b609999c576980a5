import pytest

from roccore.labels import label_key, positive_class, same_label


@pytest.mark.parametrize(
    "pair",
    [
        *(
            "1/0",
            "1/-1",
            "2/1",
            "10/9",
            "TRUE/false",
            " Yes/NO",
            "case/control",
            "target/non-target",
            "genuine/impostor",
        ),
        *("是/否", "阳性/阴性", "relapsed/not relapsed", "smoker/non_smoker", "肿瘤/非肿瘤", "malignant/benign", "M/B"),
        *("ER+/ER-", "tested_positive/tested_negative", "fraud/genuine", "ja/nein", "+/-"),
    ],
)
def test_the_positive_class_of_a_known_pair_in_either_order(pair):
    positive, negative = pair.split("/")
    assert positive_class([positive, negative]) == positive_class([negative, positive]) == positive


@pytest.mark.parametrize("values", ["red/green", "M/F", "a/b", "yes/YES", "yes", "0/1/2", "healthy/not healthy", "1/x"])
def test_anything_else_is_left_to_the_user(values):
    assert positive_class(values.split("/")) is None


def test_spellings_of_one_class():
    assert same_label("Not  Ill ", "not ill")
    assert same_label("1", "1.0")
    assert not same_label("9007199254740993", "9007199254740992")
    assert sorted(["b", "10", "A", "9"], key=label_key) == ["9", "10", "A", "b"]
