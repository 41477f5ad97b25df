package api

func compareEndpoints() []endpoint { return nil }
