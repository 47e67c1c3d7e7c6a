"""Every line to copy reads back as the command that it was written from."""

from dataclasses import fields, is_dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.commands import read, write
from forum_bridge.rules.model.names import unquoted
from tests.commands import strategies
from tests.commands.table import GAME


def without_quotes(value):
    if isinstance(value, str):
        return unquoted(value)
    if isinstance(value, tuple):
        return tuple(map(without_quotes, value))
    if isinstance(value, dict):
        return {unquoted(name): item for name, item in value.items()}
    if is_dataclass(value):
        return type(value)(*(without_quotes(getattr(value, part.name)) for part in fields(value)))
    return value


@pytest.mark.parametrize("kind", ["moves", "characters", "others", "rulings"])
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(data=st.data())
def test_a_written_command_reads_back_the_same(kind, data):
    command = data.draw(getattr(strategies, kind))
    assert without_quotes(read(write(command), GAME)) == command, write(command)
