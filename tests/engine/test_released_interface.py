"""Programs written against release 0.1.0 keep working. The two data files were made from it."""

import doctest
import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "released_names.json").read_text())


def test_the_releases_examples_run():
    result = doctest.testfile(str(HERE / "released_examples.txt"), module_relative=False)
    assert (result.failed, result.attempted) == (0, 11)


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_name_keeps_its_place_its_attributes_and_its_parameters(path):
    module_name, _, name = path.rpartition(".")
    module, released = import_module(module_name), RELEASED[path]
    assert name in module.__all__
    thing = getattr(module, name)
    assert set(released.get("attributes", ())) <= set(dir(thing))
    if names := released.get("parameters"):
        parameters = inspect.signature(thing).parameters
        assert list(parameters)[: len(names)] == names
        added = list(parameters.values())[len(names) :]
        assert all(parameter.default is not parameter.empty for parameter in added)
