package engine

import (
	"maps"
	"slices"

	"kernmap/engine/diag"
)

// Listing names an input's kernels without laying them out, and is the JSON of list.
type Listing struct {
	Kind Kind `json:"input"`
	// GPUs has the target ids that the listed kernels were built for, sorted.
	GPUs      []string           `json:"gpus"`
	Kernels   []Listed           `json:"kernels"`
	Functions []Listed           `json:"functions,omitempty"`
	RunLines  []RunLine          `json:"run_lines,omitempty"`
	Notes     []*diag.Diagnostic `json:"notes,omitempty"`
}

// Listed is one kernel or callable function of a Listing.
type Listed struct {
	Name      string `json:"name"`
	Demangled string `json:"demangled,omitempty"`
	CPU       string `json:"cpu,omitempty"`
	Line      int    `json:"line,omitempty"`
}

// List names the chosen entries. Demangling is most of the work for a large library, so it is a choice.
func (d *Document) List(demangle bool) (*Listing, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, err
	}
	listing := &Listing{Kind: d.Kind, Kernels: make([]Listed, 0, len(chosen)), RunLines: d.RunLines(), Notes: d.Notes}
	// A library has each symbol once for every GPU.
	demangled := map[string]string{}
	for _, i := range chosen {
		entry := d.Entries[i]
		listed := Listed{Name: entry.Name, CPU: entry.CPU, Line: entry.Line}
		if demangle {
			if demangled[entry.Name] == "" {
				demangled[entry.Name] = Demangle(entry.Name)
			}
			if name := demangled[entry.Name]; name != entry.Name {
				listed.Demangled = name
			}
		}
		if entry.Callable {
			listing.Functions = append(listing.Functions, listed)
		} else {
			listing.Kernels = append(listing.Kernels, listed)
		}
	}
	listing.GPUs = gpusOf(listing.Kernels, func(k Listed) string { return k.CPU })
	return listing, nil
}

// GPUs lists the target ids that the Entries were built for, sorted.
func (d *Document) GPUs() []string {
	return gpusOf(d.Entries, func(entry Entry) string { return entry.CPU })
}

// gpusOf gives the kernels' target ids, each once and sorted.
func gpusOf[T any](kernels []T, targetID func(T) string) []string {
	seen := map[string]bool{}
	for _, k := range kernels {
		seen[targetID(k)] = true
	}
	delete(seen, "")
	gpus := slices.AppendSeq([]string{}, maps.Keys(seen))
	slices.Sort(gpus)
	return gpus
}
