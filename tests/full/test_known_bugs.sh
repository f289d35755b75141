#!/bin/bash
# The known bugs, on every release that their index names.
RELEASES='13 14 15 16 19 22' exec bash tests/release/test_known_bugs.sh
