"""`python -I filming.py` leaves a clip's frames in `frames.npy`, from the replay and the clip in the file `plan`."""

import pickle
from pathlib import Path

from humanness.process.isolation import isolate

if __name__ == "__main__":
    isolate()  # before NumPy starts a thread
    import numpy as np

    from renderer.video.film import Film

    replay, clip = pickle.loads(Path("plan").read_bytes())
    film = Film(replay, **clip)
    shape = film.count, film.size[1] * 3 // 2, film.size[0]
    kept = np.lib.format.open_memmap("frames.npy", "w+", np.uint8, shape)
    for number, frame in enumerate(film.frames()):
        kept[number] = frame
