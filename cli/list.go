package cli

func listCommands() []command { return nil }
