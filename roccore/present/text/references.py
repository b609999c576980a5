"""The published sources of the methods, and sentences that cite them."""

from collections.abc import Iterable

# In the Vancouver style. They are never translated.
WORKS = {
    "benjamini": "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful approach to "
    "multiple testing. J R Stat Soc Series B. 1995;57(1):289–300.",
    "blanche": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent areas under receiver "
    "operating characteristic curves for censored event times with competing risks. Stat Med. 2013;32(30):5381–5397.",
    "clopper": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the "
    "binomial. Biometrika. 1934;26(4):404–413.",
    "coste": "Coste J, Pouchot J. A grey zone for quantitative diagnostic and screening tests. Int J Epidemiol. "
    "2003;32(2):304–313.",
    "delong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics. 1988;44(3):837–845.",
    "efron": "Efron B. Estimating the error rate of a prediction rule: improvement on cross-validation. "
    "J Am Stat Assoc. 1983;78(382):316–331.",
    "firth": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika. 1993;80(1):27–38.",
    "hand": "Hand DJ, Till RJ. A simple generalisation of the area under the ROC curve for multiple class "
    "classification problems. Mach Learn. 2001;45(2):171–186.",
    "holm": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. 1979;6(2):65–70.",
    "korn": "Korn EL, Graubard BI. Confidence intervals for proportions with small expected number of positive counts "
    "estimated from survey data. Surv Methodol. 1998;24(2):193–201.",
    "mann": "Mann HB, Whitney DR. On a test of whether one of two random variables is stochastically larger than the "
    "other. Ann Math Stat. 1947;18(1):50–60.",
    "mcclish": "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making. 1989;9(3):190–195.",
    "mercaldo": "Mercaldo ND, Lau KF, Zhou XH. Confidence intervals for predictive values with an emphasis to "
    "case-control studies. Stat Med. 2007;26(10):2170–2183.",
    "newcombe": "Newcombe RG. Confidence intervals for an effect size measure based on the Mann–Whitney statistic. "
    "Part 2: asymptotic methods and evaluation. Stat Med. 2006;25(4):559–573.",
    "obuchowski": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics. 1997;53(2):567–578.",
    "simel": "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for diagnostic "
    "test studies. J Clin Epidemiol. 1991;44(8):763–770.",
    "stard": "Bossuyt PM, Reitsma JB, Bruns DE, Gatsonis CA, Glasziou PP, Irwig L, et al. STARD 2015: an updated list "
    "of essential items for reporting diagnostic accuracy studies. BMJ. 2015;351:h5527.",
    "tong": "Tong X, Feng Y, Li JJ. Neyman–Pearson classification algorithms and NP receiver operating "
    "characteristics. Sci Adv. 2018;4(2):eaao1659.",
    "wilson": "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc. "
    "1927;22(158):209–212.",
    "youden": "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3(1):32–35.",
}


class Sentence(str):
    """Text with the keys in `WORKS` of its sources.

    A `general` one makes sense anywhere, so a paper with several analyses says it once if it holds for them all.
    """

    __slots__ = ("general", "works")
    works: tuple[str, ...]
    general: bool

    def __new__(cls, text: str, *works: str, general: bool = False) -> "Sentence":
        sentence = super().__new__(cls, text)
        sentence.works, sentence.general = works, general
        return sentence


def works_of(methods: Iterable[str]) -> list[str]:
    """The sources of intervals and tests, from their keys in `METHOD_NAMES`, such as "delong-logit-newcombe"."""
    words = ("blanche" if word == "ipcw" else word for method in methods for word in method.split("-"))
    return list(dict.fromkeys(word for word in words if word in WORKS))
