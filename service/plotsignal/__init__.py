"""plotsignal: says whether a scatter or residual plot shows structure."""

import os

# onnxruntime's Linux wheels report telemetry unless this is set before their first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
