"""frame_properties.py SEED RUNS: checks random frames, and prints how many of the spoilt ones were refused."""

import io
import random
import struct
import sys

import frames
import numpy as np

MOST_NUMBERS = 64
SCRAPS = [
    "-1",
    "0",
    "1e999",
    "NaN",
    "true",
    "null",
    "[]",
    "{}",
    '"object"',
    "9" * 30,
    "[" * 2000,
    "[0," + "9" * 19 + "]",
]
dice = random.Random(int(sys.argv[1]))


def decoded(frame: bytes) -> frames.Message:
    stream = io.BytesIO(frame)

    def read(count: int) -> bytearray:
        assert 0 <= count <= max(frames.MAX_HEADER_BYTES, 8 * MOST_NUMBERS), frame
        taken = stream.read(count)
        if len(taken) < count:
            raise EOFError
        return bytearray(taken)

    return frames.decode(read, frames.MAX_HEADER_BYTES, MOST_NUMBERS)


def any_array() -> np.ndarray:
    shape = [dice.randrange(4) for _ in range(dice.randrange(4))]
    dtype = np.dtype(dice.choice(["float64", "float32", "int64", "uint8"]))
    array = np.frombuffer(dice.randbytes(dtype.itemsize * int(np.prod(shape))), dtype).reshape(shape)
    return array.T if dice.random() < 0.5 else array


def spoilt(frame: bytes) -> bytes:
    end = 4 + struct.unpack_from("<I", frame)[0]
    if dice.random() < 0.3:
        at = dice.randrange(end)
        return frame[:at] + dice.randbytes(1) + frame[at + 1 :]
    words = frame[4:end].replace(b"[", b"[ ").replace(b"]", b" ]").replace(b",", b" ,").split(b" ")
    words[dice.randrange(len(words))] = dice.choice(SCRAPS).encode()
    header = b" ".join(words)
    return struct.pack("<I", len(header)) + header + frame[end:]


refused = 0
for _ in range(int(sys.argv[2])):
    arrays = {"x": any_array(), "é\n": any_array()}
    values = {"verb": chr(dice.randrange(0x3000)), "number": dice.gauss(0, 1e9), "list": [None, {"a": True}]}
    frame = frames.encode({**values, **arrays})
    back = decoded(frame)
    for name, array in arrays.items():
        got = back.pop(name)
        assert (got.dtype, got.shape, got.tobytes()) == (array.dtype, array.shape, array.tobytes()), frame
    assert back == values, frame
    try:
        found = [one for one in decoded(spoilt(frame)).values() if isinstance(one, np.ndarray)]
        assert sum(one.size for one in found) <= MOST_NUMBERS
    except (frames.FrameError, EOFError):
        refused += 1
print(refused)
