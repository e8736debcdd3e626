"""Figures, drawn with Matplotlib."""

BLUE, ORANGE, RED, GREY, LIGHT_GREY = "#1f5fa8", "#d2691e", "#c1272d", "#57606a", "#9aa0a6"
