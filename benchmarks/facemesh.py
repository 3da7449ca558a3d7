"""The baseline for one frame: MediaPipe's FaceMesh. It runs in an environment of its own.

PYTHON facemesh.py CLIP.npy ...   prints the CPU seconds, and the frames with a face
"""

import sys
import time

import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh

if __name__ == "__main__":
    cpu_s, with_face = 0.0, 0
    for path in sys.argv[1:]:
        pictures = np.ascontiguousarray(np.load(path)[..., ::-1])
        with FaceMesh(max_num_faces=2, refine_landmarks=True) as mesh:
            mesh.process(np.zeros_like(pictures[0]))  # which finishes loading
            started = time.process_time()
            with_face += sum(bool(mesh.process(rgb).multi_face_landmarks) for rgb in pictures)
            cpu_s += time.process_time() - started
    print(cpu_s, with_face)
