package handlers

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/handlers/request"
	"kernmap/templates"
)

// loadFile puts a file in the input: a text as it is, and a binary as the facts of one of its kernels.
func loadFile(in *templates.Input, file request.File, cpu string) error {
	if text, ok := asText(file.Data); ok {
		in.Text, in.Loaded = strings.ReplaceAll(text, "\r\n", "\n"), true
		return answer(in)
	}
	// A compiled kernel has no use for the compiler's options.
	options := in.Options
	options.Kind, options.CPU, options.LLVM, options.CodeObject, options.OS = "", "", 0, 0, ""
	options.Preload, options.Infer = nil, false
	binary, err := engine.Open(file.Data, options)
	if err != nil {
		return notOpened(file.Name, err)
	}
	picker := &in.Picker
	picker.File, picker.CPUs, picker.Notes = file.Name, binary.GPUs(), binary.Notes
	picker.CPU = nearestGPU(picker.CPUs, cmp.Or(cpu, in.Options.CPU, in.Options.Defaults.Resolved().CPU))
	chosen := listBinary(picker, binary, in.Options.Kernel)
	text, options, err := binary.Shareable(chosen)
	if err != nil {
		return notOpened(file.Name, err)
	}
	in.Text, in.Options, in.Loaded = text, options, true
	in.Options.Kernel = binary.Entries[chosen].Name
	return answer(in)
}

// notOpened names a refused file. The editor keeps its text, which the error must not seem to be about.
func notOpened(name string, err error) error {
	named := *diag.From(err)
	named.Message = "the file " + name + " was not opened: " + named.Message
	return &named
}

// asText decodes a file that the editor can hold, even if it has no answer yet.
func asText(data []byte) (string, bool) {
	if len(data) > engine.MaxText {
		return "", false
	}
	text, err := paste.Decode(data)
	return text, err == nil && !strings.Contains(text, "\x00")
}

// nearestGPU picks a target id: the wanted one, else that GPU with any settings, else the first.
func nearestGPU(ids []string, wanted string) string {
	if len(ids) == 0 {
		return ""
	}
	if slices.Contains(ids, wanted) {
		return wanted
	}
	return ids[max(0, slices.IndexFunc(ids, func(id string) bool { return strings.HasPrefix(id, wanted+":") }))]
}

// listBinary lists the kernels for the picker's GPU, and gives the index of the named one, else of the first.
func listBinary(picker *templates.Picker, binary *engine.Document, name string) int {
	var entries []engine.Entry
	chosen, current := -1, 0
	for i, entry := range binary.Entries {
		if entry.CPU != picker.CPU {
			continue
		}
		if chosen < 0 || entry.Name == name {
			chosen, current = i, len(entries)
		}
		entries = append(entries, entry)
	}
	listEntries(picker, entries, current)
	return chosen
}
