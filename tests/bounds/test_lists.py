"""Lists of eigenvalues: how they are read, and bounds over their enclosures."""

from types import SimpleNamespace

import numpy as np
import pytest

import symbounds as sb


def enclosures(lower, upper, m):
    return SimpleNamespace(lower=np.array(lower, dtype=float), upper=np.array(upper, dtype=float), m=m)


def cover(eigenvalues, m=100):
    return sb.bound("wsss99.thm5.3").evaluate(m=m, epsilon=0.1, eigenvalues=eigenvalues).value


@pytest.mark.parametrize(
    "spelling",
    ["1/4, 4, 1", "[4,1,0.25,0]", "log(16, 2),1,2^-2", (0.25, 1, 4), np.array([1, 4, 0.25]), "0.04*m,1,1/4"],
)
def test_a_list_means_the_same_however_it_is_written(spelling, agrees):
    assert agrees(cover(spelling), cover([4, 1, "1/4"]).to_mpmath()[0])


def test_a_list_can_come_from_a_file(tmp_path):
    (tmp_path / "spectrum.txt").write_text("4\n1\n\n1/4\n")
    assert cover(f"@{tmp_path / 'spectrum.txt'}") == cover("4,1,1/4")


def test_a_float_means_its_decimal_but_an_array_means_its_bits():
    assert cover([0.1, 0.1]) == cover("1/10,1/10")
    assert cover(np.array([0.1, 0.1])).lower > cover("1/10,1/10").upper


def test_irrational_entries_are_sorted_exactly():
    largest = sb.bound("ep99.sec4.1").evaluate(eigenvalues="sqrt(2)^2,pi - 2,2 + e^-200", A=1, gamma=1)
    assert largest.value.upper == 3


@pytest.mark.parametrize(
    ("eigenvalues", "message"),
    [
        ("4,-1e-13", "Entry 2 of 'eigenvalues' is negative"),
        (np.array([4, 1, -1.0]), "Entry 3 of 'eigenvalues' is negative"),
        (np.array([4, np.nan]), "Entry 2 of 'eigenvalues' is not finite"),
        (np.eye(2), "one row of numbers"),
        ("4,,1", "entry 2 of 'eigenvalues'"),
        ("4,ln(0)", "Entry 2 of 'eigenvalues', ln.0., is undefined"),
        ("4,x", "has 'x' in it"),
        ([1, [2]], "entry 2 of 'eigenvalues'"),
        ([], "is empty"),
        ({4, 1}, "must be a list"),
        ([1] * 101, "101 entries above 0, which is more than m"),
        (enclosures([2], [1], 100), "lower end above"),
    ],
)
def test_a_bad_list_is_named_with_the_place(eigenvalues, message):
    with pytest.raises(sb.InputError, match=message):
        cover(eigenvalues)


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("wsss99.thm5.2", {"m": 10**7, "gamma": 1, "delta": 0.05}),
        ("wsss99.thm5.2", {"m": 10**7, "gamma": 1, "delta": "1e-400"}),
        ("wsss99.thm5.3", {"m": 10**7, "epsilon": 0.1}),
        ("improved.psi", {"m": 10**7, "rho": 0.1, "kappa": 0.5, "s": 0.01}),
        ("ep99.sec4.1", {"A": 1, "gamma": 0.01}),
    ],
)
def test_the_value_holds_that_of_every_spectrum_inside_the_enclosures(name, inputs):
    centre = 0.5 ** np.arange(40)
    lower, upper = np.maximum(centre - 3e-4, 0), centre + 3e-4
    entry, rng = sb.bound(name), np.random.default_rng(0)
    wide = entry.evaluate(eigenvalues=enclosures(lower, upper, 10**7), **inputs)
    spectra = [lower, upper, *(np.where(np.arange(40) < cut, upper, lower) for cut in range(40))]
    spectra += [rng.uniform(lower, upper) for _ in range(10)]
    values = [entry.evaluate(eigenvalues=spectrum, **inputs).value for spectrum in spectra]
    least, greatest = min(value.upper for value in values), max(value.lower for value in values)
    assert wide.value.lower <= least < greatest <= wide.value.upper <= greatest * 1.01


def test_k_star_is_given_as_a_range_when_it_is_one():
    spectrum = enclosures([9, 9, 0, 0], [9, 9, 1, 1], 1000)
    k_star = sb.bound("wsss99.thm5.3").evaluate(epsilon=1, eigenvalues=spectrum).details["k_star"]
    assert (k_star.lower, k_star.upper) == (2, 4)


def test_a_hypothesis_that_the_enclosures_leave_open_is_unknown():
    result = sb.bound("wsss99.thm5.2").evaluate(
        gamma=1, delta=0.05, eigenvalues=enclosures([9, 0], [9, 1], 1000)
    )
    assert (result.status, result.value) == ("unknown", None)
    assert "k* >= 2 could not be decided" in result.reason


def test_a_tuned_bound_is_taken_at_the_upper_ends():
    entry, inputs = sb.bound("improved.margin"), {"gamma": 0.1, "delta": 0.05}
    wide = entry.evaluate(eigenvalues=enclosures([50, -1e-9], [60, 40], 10**5), **inputs)
    assert wide.value == entry.evaluate(m=10**5, eigenvalues=[60, 40], **inputs).value


@pytest.mark.parametrize("text", ["1,000", "10,000,2,500", "[1,000, 500]", "12,500, 3,200", "1,500", "0,05"])
def test_a_comma_that_may_be_inside_a_number_is_refused(text):
    with pytest.raises(sb.InputError, match="ambiguous"):
        sb.bound("ep99.sec4.1").evaluate(eigenvalues=text, A=1, gamma=1)


@pytest.mark.parametrize("text", ["400,100", "100,400", "400,100,0", "1, 400", "0.125,400", "400,0.05"])
def test_an_ordinary_list_is_split_at_its_commas(text):
    evaluate = sb.bound("ep99.sec4.1").evaluate
    split = evaluate(eigenvalues=text.split(","), A=1, gamma=1)
    assert evaluate(eigenvalues=text, A=1, gamma=1).value.lower == split.value.lower
