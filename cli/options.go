package cli

import (
	"slices"
	"strings"

	"kernmap/engine"
)

// choices holds the option flags that were given, by the options' names.
// They stay text until they are laid over a link's options, so that --infer=false can unset one.
type choices map[string]string

// layoutOptions names the options that decide a layout.
func layoutOptions() []string {
	return []string{"kind", "kernel", "cpu", "llvm", "code-object", "os", "preload", "infer", "run", "define", "template", "host-abi", "std"}
}

// optionFlags declares a flag, with a prefix such as "old-", for each named option, or for all without names.
func (c *call) optionFlags(prefix string, names ...string) choices {
	chosen := choices{}
	for _, option := range engine.AllOptions() {
		if len(names) > 0 && !slices.Contains(names, option.Name) {
			continue
		}
		flag := c.flags.VarPF(optionValue{option, chosen}, prefix+option.Name, "", option.Help)
		if option.Value == "" {
			flag.NoOptDefVal = "true"
		}
		if option.Name == "define" && prefix == "" {
			c.declareBuildFlags(chosen)
		}
	}
	return chosen
}

// overlay lays the choices over options. Later ones win.
func overlay(options engine.Options, layers []choices) (engine.Options, error) {
	for _, option := range engine.AllOptions() {
		for _, chosen := range layers {
			if value, given := chosen[option.Name]; given {
				if err := option.Set(&options, value); err != nil {
					return options, err
				}
			}
		}
	}
	for _, chosen := range layers {
		options.Define = strings.TrimSpace(options.Define + chosen[macroFlags])
	}
	return options, options.Validate()
}

// optionValue is the pflag.Value of an option.
type optionValue struct {
	option engine.Option
	chosen choices
}

func (v optionValue) String() string { return v.chosen[v.option.Name] }
func (v optionValue) Type() string   { return v.option.Value }

func (v optionValue) Set(value string) error {
	v.chosen[v.option.Name] = value
	return nil
}
