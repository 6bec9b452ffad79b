import re
from pathlib import Path

import pinbot


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as in Debian 12, `(?:ab)++` takes the `a` of a failed `ab`. `(?>(?:ab)+)` does not."""
    sources = sorted(Path(pinbot.__file__).parent.rglob("*.py"))

    assert sources
    assert [path.name for path in sources if re.search(r"\)[+*?]\+", path.read_text())] == []
