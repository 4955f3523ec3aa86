"""The error that bad input raises."""


class ArglinkError(ValueError):
    """Bad input or a wrongly assembled pipeline. The message says where, and what to do."""


def fixed_setting(name: str, trained: object, wanted: object) -> ArglinkError:
    return ArglinkError(
        f"These weights were trained with `{name}` = {trained!r}, and cannot run with {wanted!r}. "
        "Correct config.cfg or the override, or train with that setting."
    )
