"""The values of METHODS.md, sections 5 and 7, on Krenn's table."""

import json

import pytest

import collex

EXPECTED = {
    "frequency": (0.18867, 0.27, 0.229, 0.19162, 0.0870, 0.1477, 0.2853),
    "mi": (0.21021, 0.19, 0.180, 0.216, 0.1569, 0.2490, 0.3214),
    "chi_squared": (0.23334, 0.25, 0.246, 0.239, 0.1570, 0.2520, 0.3407),
    "t_score": (0.28617, 0.38, 0.302, 0.281, 0.1686, 0.2795, 0.3858),
    "log_likelihood": (0.28909, 0.42, 0.304, 0.271, 0.1576, 0.2643, 0.3951),
}


@pytest.fixture(scope="module")
def krenn(data):
    return collex.load_table(data / "tables" / "krenn_pp_verb.ds")


@pytest.fixture(scope="module")
def result(krenn):
    return collex.evaluate(krenn, measures=list(EXPECTED), strata="30-49,50-99,100-").to_dict()


def test_the_baselines(result):
    assert (result["candidates"], result["positives"]) == (5102, 566)
    assert result["baseline"] == pytest.approx(0.11094, abs=5e-6)
    strata = [
        [each[key] for key in ("min_freq", "max_freq", "candidates", "positives")]
        for each in result["strata"]
    ]
    assert strata == [[30, 49, 2762, 210], [50, 99, 1586, 202], [100, None, 754, 154]]


@pytest.mark.parametrize("name", EXPECTED)
def test_precision_overall_and_in_strata(result, name):
    figures = result["measures"][name]
    overall = [figures["average_precision"], *(figures["precision_at"][n] for n in ("100", "500", "1000"))]
    assert overall == pytest.approx(EXPECTED[name][:4], abs=5e-6)
    in_strata = [each["measures"][name]["average_precision"] for each in result["strata"]]
    assert in_strata == pytest.approx(EXPECTED[name][4:], abs=5e-5)


def test_the_verdict(result):
    verdict = result["verdict"]
    assert (verdict["best"], verdict["beats_frequency"], verdict["rivals"]) == (
        "log_likelihood",
        True,
        ["t_score"],
    )


@pytest.mark.parametrize(("test", "p"), [("fisher", 0.00095), ("chi_squared", 0.03999), ("mcnemar", 0.00357)])
def test_the_three_tests(cli, data, test, p):
    options = ["--measure", "t_score", "--compare", "log_likelihood,chi_squared", "--n", 500, "--test", test]
    outcome = cli("evaluate", data / "tables" / "krenn_pp_verb.ds", *options, "--json")
    result = json.loads(outcome.out)
    [found] = result["comparisons"]
    assert [found[key] for key in ("a", "b", "n", "test")] == ["log_likelihood", "chi_squared", 500, test]
    assert found["p"] == pytest.approx(p, abs=5e-6)
    assert [found[key] for key in ("true_a", "true_b", "own", "true_shared")] == [
        152,
        123,
        63 + 129,
        152 - 63,
    ]
    assert result["measures"]["t_score"]["recall_at"] == {"500": pytest.approx(0.2668, abs=5e-5)}
    assert [each["min_freq"] for each in result["strata"]] == [30, 50, 100]


def test_log_likelihood_and_t_score_do_not_differ(krenn):
    result = collex.evaluate(krenn, measures="t_score", compare=[("log_likelihood", "t_score")], n=500)
    assert result.to_dict()["comparisons"][0]["p"] == pytest.approx(1)


def test_row_order_changes_nothing(krenn, result):
    reordered = collex.evaluate(krenn.sort("b.TP"), measures=list(EXPECTED), strata="30-49,50-99,100-")
    assert reordered.to_dict() == result
