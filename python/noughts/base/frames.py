"""What differs between pandas 2 and 3."""

from typing import Any

import pandas as pd

#: The type of a text column. Asked for as "str", pandas 2 would write a missing value as "nan".
TEXT: Any = pd.Series(dtype="str").dtype
