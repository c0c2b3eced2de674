"""English, whose spelling can be explained only by lining its letters up with its sounds."""
