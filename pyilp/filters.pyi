from filters import *  # noqa: F403
