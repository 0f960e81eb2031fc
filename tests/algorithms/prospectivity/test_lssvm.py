import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from algorithms.lssvm.classifier import Training, Tuning, fit
from algorithms.lssvm.kernels import Family, Kernel

WIDE_BIAS = 1e5
TABLES = ("carlin_binary", "carlin_classes", "ripley")


def training_of(inputs, labels, weights=None):
    span = np.array([inputs.min(axis=0), inputs.max(axis=0)])
    return Training(inputs, labels, np.ones(len(labels)) if weights is None else weights, np.arange(len(labels)), span)


def oracle(reference, name):
    folder = reference / "prospectivity" / "reference"
    expected = json.loads((folder / "lssvm_sklearn_gp.json").read_text())["tables"][name]
    table = pd.read_csv(folder / f"{name}.csv").to_numpy(float)
    inputs, mean, spread = table[:, :-1], table[:, :-1].mean(axis=0), table[:, :-1].std(axis=0, ddof=1)
    return training_of((inputs - mean) / spread, table[:, -1]), (np.array(expected["query"]) - mean) / spread, expected


def sites(seed, count=24, inputs=2):
    random = np.random.default_rng(seed)
    labels = np.repeat([1.0, -1.0], count // 2)
    return random.standard_normal((count, inputs)) + labels[:, None] / 2, labels


@pytest.mark.parametrize("name", TABLES)
def test_evidence_latent_values_and_variances_match_the_gaussian_process(reference, name):
    training, query, expected = oracle(reference, name)
    for fixed in expected["fixed"]:
        assert fit(training, Tuning(width=fixed["sig2"], hyperprior=False)).c == pytest.approx(
            fixed["gam_optimum"], 1e-3
        )
        model = fit(training, Tuning(c=fixed["gam_optimum"], width=fixed["sig2"]))
        scores = model.score(query)
        assert model.log_evidence == pytest.approx(fixed["log_evidence"], abs=1e-5)
        assert model.mu == pytest.approx(fixed["mu"], 1e-4)
        np.testing.assert_allclose(scores.latent, fixed["latent"], atol=1e-5)
        np.testing.assert_allclose(scores.variance_plus, fixed["var_plus"], atol=1e-5)
        np.testing.assert_allclose(scores.variance_minus, fixed["var_minus"], atol=1e-5)
        np.testing.assert_allclose(
            1 / (1 + np.exp(-scores.logit)), fixed["scratch_only"]["posterior_prior_0_5"], atol=1e-5
        )


@pytest.mark.parametrize("name", TABLES[1:])
def test_the_joint_optimum_matches_the_gaussian_process(reference, name):
    training, _, expected = oracle(reference, name)
    model = fit(training, Tuning(hyperprior=False))
    assert (model.c, model.width) == pytest.approx((expected["optimum"]["gam"], expected["optimum"]["sig2"]), 1e-2)


@pytest.mark.parametrize(("seed", "c", "width"), [(0, 0.5, 2.0), (1, 8.0, 0.7), (2, 40.0, 5.0)])
def test_evidence_and_latent_values_on_synthetic_sites_are_those_of_scikit_learns_gaussian_process(seed, c, width):
    (inputs, labels), query = sites(seed), sites(seed + 9)[0]
    model = fit(training_of(inputs, labels), Tuning(c=c, width=width))

    def process(mu):
        # A very wide constant stands for the flat prior on the bias.
        kernel = ConstantKernel(1 / mu) * RBF(np.sqrt(width)) + ConstantKernel(WIDE_BIAS)
        return GaussianProcessRegressor(kernel, alpha=1 / (mu * c), optimizer=None).fit(inputs, labels)

    best = minimize_scalar(lambda log_mu: -process(np.exp(log_mu)).log_marginal_likelihood_value_, bounds=(-8, 8))
    assert model.mu == pytest.approx(np.exp(best.x), 2e-3)
    assert model.log_evidence == pytest.approx(-best.fun + np.log(2 * np.pi * WIDE_BIAS) / 2, abs=1e-3)
    np.testing.assert_allclose(model.score(query).latent, process(model.mu).predict(query), atol=1e-4)


@given(st.integers(0, 999), st.sampled_from(["rbf", "linear", "polynomial"]), st.floats(0.1, 30), st.floats(0.5, 8))
def test_latent_values_solve_the_textbook_linear_system(seed, name, c, width):
    (inputs, labels), query = sites(seed), sites(seed + 1)[0]
    kernel = {
        "rbf": lambda a, b: np.exp(-((a[:, None] - b) ** 2).sum(axis=2) / (2 * width)),
        "linear": lambda a, b: a @ b.T / 2,
        "polynomial": lambda a, b: (1 + a @ b.T / width) ** 2,
    }[name]
    ones = np.ones((len(labels), 1))
    system = np.block([[kernel(inputs, inputs) + np.eye(len(labels)) / c, ones], [ones.T, np.zeros((1, 1))]])
    *alpha, bias = np.linalg.solve(system, np.append(labels, 0))
    model = fit(training_of(inputs, labels), Tuning(Family(name), c, width))
    np.testing.assert_allclose(model.score(query).latent, kernel(query, inputs) @ alpha + bias, atol=1e-4)


@given(st.integers(0, 999))
def test_a_weight_of_two_is_the_site_written_twice(seed):
    inputs, labels = sites(seed)
    repeats = np.random.default_rng(seed).integers(1, 3, len(labels))
    weighted = fit(training_of(inputs, labels, repeats.astype(float)), Tuning(width=2))
    repeated = fit(training_of(inputs.repeat(repeats, axis=0), labels.repeat(repeats)), Tuning(width=2))
    assert weighted.log_evidence == pytest.approx(repeated.log_evidence, abs=1e-5)
    np.testing.assert_allclose(weighted.score(inputs).logit, repeated.score(inputs).logit, atol=1e-3)


def test_the_blend_is_half_rbf_and_half_a_kernel_for_each_input():
    inputs = sites(0, 40, 3)[0]
    squares = (inputs[:, None] - inputs[:9]) ** 2
    expected = np.exp(-squares.sum(axis=2) / 8) / 2 + np.exp(-3 * squares / 8).sum(axis=2) / 6
    kernel = Kernel(Family("blend"), 4, inputs[:9], np.array([inputs.min(axis=0), inputs.max(axis=0)]))
    np.testing.assert_allclose(kernel(inputs), expected, atol=6e-3)


def test_single_precision_gives_the_same_scores():
    inputs, labels = sites(3, 60)
    double, single = (
        fit(training_of(inputs.astype(kind), labels), Tuning(c=3, width=2)) for kind in (float, np.float32)
    )
    np.testing.assert_allclose(single.score(inputs).logit, double.score(inputs).logit, atol=0.01)
