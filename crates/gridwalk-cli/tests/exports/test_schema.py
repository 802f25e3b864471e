"""Stored plans and fresh ones fit the schema that `gridwalk schema` prints."""

import json
from pathlib import Path

import pytest
from jobs import ROOT, Job, gridwalk
from jsonschema import Draft202012Validator


@pytest.fixture(scope="module")
def schema() -> Draft202012Validator:
    printed = json.loads(gridwalk("schema").stdout)
    Draft202012Validator.check_schema(printed)
    return Draft202012Validator(printed)


@pytest.mark.parametrize("file", sorted(ROOT.glob("compat/*/*.json")), ids=lambda file: file.stem)
def test_stored_plans_fit(schema: Draft202012Validator, file: Path) -> None:
    schema.validate(json.loads(file.read_text()))


def test_fresh_plans_fit(schema: Draft202012Validator, floor: Job, office: Job, barrier: Job) -> None:
    for job in (floor, office, barrier):
        schema.validate(job.plan)


def test_spoiled_plans_do_not_fit(schema: Draft202012Validator, office: Job) -> None:
    plan = office.plan
    assert schema.is_valid(plan | {"note": "unknown keys outside the job are ignored"})
    assert not schema.is_valid(plan | {"format": 2})
    assert not schema.is_valid(plan | {"job": plan["job"] | {"wind": 3}})
    assert not schema.is_valid(plan | {"routes": [{"start": [0, 0], "moves": "EQ"}]})
