"""The control texts of Alhafni et al. 2024, which tell a model the dialect."""

from collections.abc import Mapping

from ...errors import DialnormError

_CITIES = {"BEI": "بيروت", "CAI": "القاهرة", "DOH": "الدوحة", "RAB": "الرباط", "TUN": "تونس"}
_WE_SAY = {"BEI": "منقول", "CAI": "بنقول", "DOH": "نقول", "RAB": "كنقولو", "TUN": "نقولو"}

CONTROLS: dict[str, Mapping[str, str]] = {
    "none": {},
    "city": _CITIES,
    "msa_phrase": {label: f"في {city} نقول" for label, city in _CITIES.items()},
    "dialect_phrase": {label: f"في {city} {_WE_SAY[label]}" for label, city in _CITIES.items()},
    "digit": {label: str(number) for number, label in enumerate(_CITIES, 1)},
}
# Takes the labels of the training corpus as they are.
LABEL = "label"
# The control texts that published checkpoints were trained with.
PUBLISHED = {"camel-lab/arat5-coda-did": "dialect_phrase"}


def control_texts(control: str | Mapping[str, str] | None, name: str | None) -> Mapping[str, str]:
    """The control text for each dialect.

    control: the name of a set, a table by dialect, or None for the checkpoint's own.
    name: the checkpoint.
    """
    if control is None:
        control = PUBLISHED.get(str(name).lower(), "none")
    if not isinstance(control, str):
        return control
    if control == LABEL:
        return {}
    if control not in CONTROLS:
        raise DialnormError(
            f"There is no control text '{control}'. Use one of {', '.join(CONTROLS)}, {LABEL}, "
            "or a table of texts by dialect."
        )
    return CONTROLS[control]
