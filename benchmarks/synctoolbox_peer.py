"""Align recordings with synctoolbox, in an environment of its own: it needs older versions than the other peers.

Reads one JSON job a line, with `audio`, `notes` (start, length, pitch) and `barlines` in the score's own seconds.
Prints the CPU seconds of each, and the barlines in the recording.
"""

import json
import sys
import time
import warnings
from contextlib import redirect_stdout

import librosa
import numpy as np
import pandas as pd
from synctoolbox.dtw.mrmsdtw import sync_via_mrmsdtw
from synctoolbox.dtw.utils import make_path_strictly_monotonic
from synctoolbox.feature.chroma import pitch_to_chroma, quantize_chroma
from synctoolbox.feature.csv_tools import df_to_pitch_features, df_to_pitch_onset_features
from synctoolbox.feature.dlnco import pitch_onset_features_to_DLNCO
from synctoolbox.feature.pitch import audio_to_pitch_features
from synctoolbox.feature.pitch_onset import audio_to_pitch_onset_features
from synctoolbox.feature.utils import estimate_tuning

RATE, FRAME_RATE = 22_050, 50


def features(pitches, onsets):
    chroma = quantize_chroma(pitch_to_chroma(pitches))
    return chroma, pitch_onset_features_to_DLNCO(onsets, chroma.shape[1], feature_rate=FRAME_RATE)


def align(job, seconds=None):
    audio, _ = librosa.load(job["audio"], sr=RATE, duration=seconds)
    tuning = estimate_tuning(audio, RATE)
    heard = features(
        audio_to_pitch_features(audio, RATE, feature_rate=FRAME_RATE, tuning_offset=tuning),
        audio_to_pitch_onset_features(audio, RATE, tuning_offset=tuning),
    )
    notes = pd.DataFrame(job["notes"], columns=["start", "duration", "pitch"]).assign(velocity=1.0, instrument="any")
    written = features(df_to_pitch_features(notes, FRAME_RATE), df_to_pitch_onset_features(notes))
    path = sync_via_mrmsdtw(
        f_chroma1=heard[0],
        f_onset1=heard[1],
        f_chroma2=written[0],
        f_onset2=written[1],
        input_feature_rate=FRAME_RATE,
        step_weights=np.array([1.5, 1.5, 2.0]),
        threshold_rec=10**6,
    )
    recorded, scored = make_path_strictly_monotonic(path) / FRAME_RATE
    return np.interp(job["barlines"], scored, recorded).tolist()


def main():
    jobs = [json.loads(line) for line in sys.stdin]
    answers = []
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        align(jobs[0], seconds=5)  # numba's compiling
        for job in jobs:
            start = time.process_time()
            barlines = align(job)
            answers.append({"cpu": time.process_time() - start, "barlines": barlines})
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
