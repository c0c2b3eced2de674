"""Practice sheets and retests, made from each student's own errors."""
