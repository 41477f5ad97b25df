package handlers

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

// withNewFiles drops what was chosen in the old text, but only if the files open.
func (e editor) withNewFiles(files []request.File, id string) editor {
	fresh := e.viewing(nil)
	fresh.Options, fresh.picker, fresh.switched = withoutChoicesInText(e.Options), templates.Picker{FileID: id}, true
	fresh = fresh.withFiles(files, "")
	if !fresh.Loaded {
		return e.refusingFile(fresh.fault)
	}
	return fresh
}

// refusingFile leaves the picker as it is on the page, since the text stays too.
func (e editor) refusingFile(fault error) editor {
	e.picker.Held = true
	return e.failing(fault)
}

func (e editor) withFiles(files []request.File, cpu string) editor {
	if len(files) > 1 {
		return e.withSources(files)
	}
	return e.withFile(files[0], cpu)
}

// withFile takes a file in: a text as it is, and a binary as the facts of its kernels for one GPU.
func (e editor) withFile(file request.File, cpu string) editor {
	if text, ok := asText(file.Data); ok {
		e.picker.FileID = ""
		return e.loading(permalink.Side{Text: strings.ReplaceAll(text, "\r\n", "\n"), Options: e.Options})
	}
	binary, err := engine.Open(file.Data, e.Options.ForCompiled())
	if err != nil {
		return e.refusingFile(notOpened(file.Name, err))
	}
	cpu = nearestGPU(binary.GPUs(), cmp.Or(cpu, e.Options.CPU, e.Options.Defaults.Resolved().CPU))
	indices, entries := entriesFor(binary, cpu)
	chosen := max(0, slices.IndexFunc(entries, func(entry engine.Entry) bool { return entry.Name == e.Options.Kernel }))
	e.picker.File, e.picker.CPUs, e.picker.CPU, e.picker.Notes = file.Name, binary.GPUs(), cpu, binary.Notes
	e.picker = listed(e.picker, entries, chosen)

	// Explore shows one kernel. A side of Compare has them all, unless they are too many.
	kernel := e.Options.Kernel
	if e.Prefix == "" || len(indices) > engine.MaxFacts {
		indices, kernel = indices[chosen:chosen+1], entries[chosen].Name
	}
	text, options, err := binary.Facts(indices)
	if err != nil {
		return e.refusingFile(notOpened(file.Name, err))
	}
	options.Kernel = kernel
	return e.loading(permalink.Side{Text: text, Options: options})
}

// withSources takes in a source file with its headers, or the files of a kernel in Triton's cache.
func (e editor) withSources(files []request.File) editor {
	sources, err := engine.OpenTogether(files, e.Options)
	if sources.Name == "" {
		return e.refusingFile(err)
	}
	title := sources.Name + " and " + diag.Count(len(files)-1, "more file")
	e.picker.File, e.picker.Notes = title, sources.Notes
	e.picker = listed(e.picker, sources.Entries, sources.Chosen)
	return e.loading(permalink.Side{Text: sources.Text, Options: sources.Options}).failing(err)
}

// notOpened names a refused file. The editor keeps its text, which the error must not seem to be about.
func notOpened(name string, err error) error {
	named := *diag.From(err)
	named.Prefix("the file `%s` was not opened: ", name)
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

// entriesFor lists a binary's kernels for one GPU, with their indices.
func entriesFor(binary *engine.Document, cpu string) (indices []int, entries []engine.Entry) {
	for i, entry := range binary.Entries {
		if entry.CPU == cpu {
			indices, entries = append(indices, i), append(entries, entry)
		}
	}
	return indices, entries
}
