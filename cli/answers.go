package cli

func answerCommands() []command { return nil }
