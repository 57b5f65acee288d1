"""The figures printed in the works that the course mirrors, and R's answers to the first assignments."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from helpers import cross_validate, lm, load, mae, r_squared, repeated_splits, rmse, split
from tests.course.harness import Student

R = json.loads((Path(__file__).parent / "fixtures" / "answers.json").read_text())


@pytest.mark.parametrize("assignment", R)
def test_the_checks_reference_values_are_rs(assignment):
    student, references = Student(assignment), {}
    student.answer_all()
    checker = student.variables["check"]

    def note(name, quantity, **_):
        references[name] = quantity.value

    note.model = checker.model
    for question, expected in R[assignment].items():
        exec(student.cells[f"check_{question}"], {"check": note})
        expected = expected if isinstance(expected, str) else approx(expected, rel=1e-9)
        assert np.asarray(references[question]).tolist() == expected, question


def test_marketing():
    data, formula = load("marketing"), "sales ~ ad_spend + region"
    train, test = data[data["id"] % 3 > 0], data[data["id"] % 3 == 0]
    fit = lm(formula, train)
    assert fit.coef.round(4).tolist() == [8.2174, 2.1304, 7.0]
    errors = [rmse(test.sales, fit.predict(test)), rmse(test.sales, train.sales.mean())]
    assert np.round([*errors, mae(test.sales, fit.predict(test))], 3).tolist() == [1.315, 9.421, 1.0]
    folds = cross_validate(formula, train, [1, 1, 2, 2, 3, 3, 4, 4])
    assert (round(folds.rmse, 4), round(folds.by_fold["RMSE"].mean(), 4)) == (0.8168, 0.8138)
    narrow, wide = (fit.predict(test, interval=kind) for kind in ("confidence", "prediction"))
    assert (wide.upr - wide.lwr > narrow.upr - narrow.lwr).all()
    with pytest.raises(ValueError, match="sales"):
        lm(formula, train.assign(sales=train.sales.mask(train["id"] == 1)), na_action="fail")
    with pytest.raises(ValueError, match="region has the level 'C'"):
        fit.predict(pd.DataFrame({"ad_spend": [5], "region": ["C"]}))
    assert len(fit.predict(test.iloc[:0])) == len(fit.predict(test.iloc[:0], interval="prediction")) == 0


def test_soldiers():
    data = load("soldiers")
    everyone, fit, test = lm("weight ~ height", data), lm("weight ~ height", data[:26]), data[26:]
    assert (everyone.coef.round(1).tolist(), round(everyone.summary().r_squared, 3)) == ([-233.2, 6.0], 0.532)
    assert fit.coef.round(1).tolist() == [-191.3, 5.4]
    errors = [-6.7, 9.1, 2.2, -10.8, 10.2, 36.6, 21.8, 5.3, 28.6, -16.4, -11.9]
    assert (test.weight - fit.predict(test)).round(1).tolist() == errors
    assert [round(mae(rows.weight, fit.predict(rows)), 1) for rows in (data[:26], test)] == [17.6, 14.5]


def test_boston():
    printout = str(lm("medv ~ .", load("boston")).summary())
    assert "zn           4.642e-02  1.373e-02   3.382 0.000778 ***" in printout
    assert "F-statistic: 108.1 on 13 and 492 DF" in printout


def test_meuse():
    data = load("meuse").dropna().astype({"ffreq": int})
    logs = "log(lead) ~ log(cadmium) + log(zinc) + om + ffreq + lime"
    train, test = split(data, 0.8, seed=12346478)
    assert (len(data), len(train), len(test)) == (152, 121, 31)
    fits = [lm("lead ~ cadmium + zinc + om + ffreq + lime", data), lm(logs, data), lm(logs, train)]
    published = [
        "-77.514 -12.536 -0.082 13.660 59.689|35.5617 7.0328|-13.0918 1.5459|0.4300 0.0128|-2.3889 0.8193"
        "|-10.5112 2.9432|lime1 -25.0169 5.8700 -4.262 3.62e-05|22.72 on 146|0.9597|0.9584|696.1 on 5",
        "-0.51262 -0.07645 -0.00578 0.10017 0.50506|-1.103709 0.191824|-0.049709 0.019982|1.052586 0.035331"
        "|-0.014211 0.004965|-0.060034 0.019145|-0.185432 0.035280|0.1435 on 146|0.9547|0.9532|615.7 on 5",
        "-0.50729 -0.08598 0.00269 0.09793 0.50415|-1.004083 0.230982|-0.036626 0.023212|1.030784 0.042617"
        "|-0.012731 0.005723|-0.050327 0.023103|-0.179298 0.042309|0.1506 on 115|0.9512|0.9491|448.4 on 5",
    ]
    for fit, parts in zip(fits, published, strict=True):
        printout = " ".join(str(fit.summary()).split())
        assert [part for part in parts.split("|") if part not in printout] == []
    actual, predicted = np.log(test.lead), fits[2].predict(test)
    assert round(r_squared(actual, predicted), 4) == 0.9669
    assert round(r_squared(actual, predicted, baseline=np.log(train.lead).mean()), 4) == 0.9676
    assert (f"{fits[0].breusch_pagan().p_value:.0e}", round(fits[1].breusch_pagan().p_value, 2)) == (
        "8e-08",
        0.21,
    )
    spread = repeated_splits(logs, data)["R² vs test mean"].quantile([0.025, 0.5, 0.975])
    assert spread.tolist() == approx([0.906, 0.951, 0.974], abs=0.006)
