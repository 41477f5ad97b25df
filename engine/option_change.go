package engine

import (
	"slices"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
)

// OptionChange says in one sentence what other options did to a kernel, and why. It is "" where the same ones are in force.
func OptionChange(before, after *Kernel) string {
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
func settingPhrase(s Setting) string {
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

// noteOptionChange puts that sentence among the notes of each kernel, where the two sides are one text.
// It goes to the kernarg pointer's change if there is one, and else to the first.
func (c *Comparison) noteOptionChange() {
	before, after := c.Documents[Old], c.Documents[New]
	if before == nil || after == nil || before.Text == "" {
		return
	}
	// Under other macros or template arguments, one text is two programs.
	if before.Text != after.Text || before.Options.Define != after.Options.Define || before.Options.Template != after.Options.Template {
		return
	}
	for _, k := range c.Kernels {
		if len(k.Changes) == 0 {
			continue
		}
		sentence := strings.TrimSuffix(c.optionChangeOf(k), ".")
		change := k.Changes[max(0, slices.IndexFunc(k.Changes, func(c *diff.Change) bool { return c.Label == layout.KernargSegmentPtr }))]
		if strings.Contains(sentence, change.Note) {
			change.Note = sentence
		} else if sentence != "" {
			change.Note = sentence + "; " + change.Note
		}
	}
}

func (c *Comparison) optionChangeOf(k *ComparedKernel) string {
	var kernels [2]*Kernel
	for side, entry := range k.Entries {
		if entry < 0 {
			return ""
		}
		d, _, i := c.Documents[side].origin(entry)
		kernel, err := d.layOut(i)
		if err != nil {
			return ""
		}
		kernels[side] = kernel
	}
	if kernels[Old].Name != kernels[New].Name {
		return ""
	}
	return OptionChange(kernels[Old], kernels[New])
}
