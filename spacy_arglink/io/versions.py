"""The version of each stored form. Raise one when older releases could misread that form.

The results on a Doc have theirs in `annotations.storage`.
"""

from dataclasses import dataclass

from ..errors import ArglinkError


@dataclass(frozen=True)
class StoredForm:
    version: int

    def check(self, found: object, what: str) -> None:
        """Refuse a newer version. The form's reader takes every older one."""
        if not isinstance(found, (int, float)) or not found >= 1:
            raise ArglinkError(
                f"{what}: the format version must be a number from 1, not {found!r}."
            )
        if found > self.version:
            raise ArglinkError(
                f"{what} has format version {found!r}, and this release reads up to "
                f"{self.version}. Upgrade spacy-arglink."
            )


JSON_LAYOUT = StoredForm(1)
SAVED_ENCODER = StoredForm(1)
SAVED_HEAD = StoredForm(1)
EXPORTED_WEIGHTS = StoredForm(2)  # 2: equal matrices are stored once
CHECKPOINT = StoredForm(1)
PROGRESS_FILE = StoredForm(1)
TRIAL_SCORES = StoredForm(1)
DESCRIBED_ONTOLOGY = StoredForm(1)
NEWS_LABELS = StoredForm(1)
TAUGHT_MODEL = StoredForm(1)
