"""What the marks show: heatmaps, progress and what to teach next."""
