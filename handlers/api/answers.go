package api

func answerEndpoints() []endpoint { return nil }
