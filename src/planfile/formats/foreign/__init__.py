"""Plans that other tools wrote: text in, data out.

`outline` cuts the text into blocks. `names` and `trees` find the paths in them, `mentions` weighs what
the plan says of each, `resolve` works out which file is meant, and `reader` puts the answer together.
"""

from planfile.formats.foreign.dialects import WELL_KNOWN, dialect_of
from planfile.formats.foreign.reader import Extraction, read_foreign

__all__ = ["WELL_KNOWN", "Extraction", "dialect_of", "read_foreign"]
