package templates

// learnTabs lists the tabs that teach.
func learnTabs() []Tab { return nil }
