"""Times compiled kernels against NVIDIA's libraries, PyTorch and Triton."""
