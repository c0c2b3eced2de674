"""A picture file as the reader takes it."""

from typing import IO

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.pages.files import open_page


def open_gray(file: IO[bytes]) -> NDArray[np.uint8]:
    return np.asarray(cv2.cvtColor(open_page(file), cv2.COLOR_RGB2GRAY), np.uint8)
