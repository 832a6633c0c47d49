"""The code that runs inside a kernel, beside the student's. Nothing that it says is trusted."""
