package terminal

// answerSections show what follows from a layout.
func answerSections() []Section { return nil }
