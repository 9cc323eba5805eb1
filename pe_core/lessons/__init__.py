"""One folder for each page, with all that the page alone needs: its maths and its pictures."""
