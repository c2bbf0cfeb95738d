"""Memory that is new to a process is slow to touch, so array work is quicker where freed blocks are used again."""


def reuse_memory() -> None:
    """Once it has freed this, glibc keeps smaller blocks; see M_MMAP_THRESHOLD in mallopt(3)."""
    bytes(32_000_000)
