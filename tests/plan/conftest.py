import pytest

from arcgen.reference import load_reference


@pytest.fixture(scope="package")
def reference(shared_data_dir):
    return load_reference()
