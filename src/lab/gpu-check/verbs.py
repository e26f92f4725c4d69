"""The methods of `research gpus check` are asked nothing."""


class Verbs:
    def __init__(self, method: object, reject: object) -> None:
        pass
