"""Code that runs inside a worker, beside a pack's own, and reports what that code did."""
