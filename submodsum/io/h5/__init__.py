"""The h5 layout of the SumMe and TVSum community: a group `video_<i>` for each video."""

from submodsum.io.h5.read import h5_names, is_ours, read_h5, read_h5_arrays, read_h5_video
from submodsum.io.h5.record import MAX_BYTES, SUFFIXES, VideoRecord, segments_between
from submodsum.io.h5.write import join_h5, write_h5

__all__ = [
    "MAX_BYTES",
    "SUFFIXES",
    "VideoRecord",
    "h5_names",
    "is_ours",
    "join_h5",
    "read_h5",
    "read_h5_arrays",
    "read_h5_video",
    "segments_between",
    "write_h5",
]
