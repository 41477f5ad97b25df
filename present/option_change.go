package present

import (
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
)

// OptionChange says in one sentence what other options did to a kernel, and why. It is "" where the same ones are in force.
func OptionChange(before, after *engine.Kernel) string {
	was := map[string]string{}
	for _, setting := range before.Settings {
		was[setting.Name] = setting.Value
	}
	var changed []string
	for _, setting := range after.Settings {
		if setting.Value != was[setting.Name] {
			changed = append(changed, settingPhrase(setting))
		}
	}
	if changed == nil {
		return ""
	}
	return diff.Consequence(before.Layout, after.Layout, strings.Join(changed, " and "))
}

// settingPhrase completes "With ...".
func settingPhrase(s engine.Setting) string {
	switch {
	case s.Name == "infer" && s.Value == "true":
		return "inference"
	case s.Name == "infer":
		return "no inference"
	case s.Value == "":
		return "no " + s.Name
	}
	prefixes := map[string]string{
		"llvm": "LLVM ", "code-object": "code object v", "os": "OS ", "preload": "a preload count of ", "run": "RUN line ", "host-abi": "the host ",
	}
	return prefixes[s.Name] + s.Value
}
