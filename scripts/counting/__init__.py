"""The parts of scripts/gpu-count."""
