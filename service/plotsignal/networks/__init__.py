"""The ONNX networks: their folders, their input tensors, and the tables that turn scores into p-values."""
