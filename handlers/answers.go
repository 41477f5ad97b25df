package handlers

import "kernmap/templates"

// addAnswers works out the hint chip, the look-up and the tab on show.
func addAnswers(v *templates.Explore) {}
