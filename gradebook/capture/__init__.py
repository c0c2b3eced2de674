"""Taking page after page with a webcam or a phone."""
