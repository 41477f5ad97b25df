package cli

func compareCommands() []command { return nil }

// shareFormats are explain's formats for pasting elsewhere. It may declare further flags on c.flags.
func shareFormats(c *call) []format { return nil }
