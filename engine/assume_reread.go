package engine

import (
	"net/url"
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// with gives the text read again with more options set, or nil where it then cannot be read.
// Each reading is kept, since all of the kernels ask for the same ones.
func (d *Document) with(changes url.Values) *Document {
	if d.others == nil {
		d.others = map[string]*Document{}
	}
	key, others := changes.Encode(), d.others
	if other, seen := others[key]; seen {
		return other
	}
	options := d.Options
	options.Kind = d.Kind
	for _, option := range AllOptions() {
		if changes.Has(option.Name) && option.Set(&options, changes.Get(option.Name)) != nil {
			return nil
		}
	}
	others[key], _ = openText(d.Text, options)
	return others[key]
}

// layoutWith lays Entries[i] out from the text read again with more options set, or gives nil.
func (d *Document) layoutWith(i int, changes url.Values) *layout.Layout {
	other := d.with(changes)
	if other == nil {
		return nil
	}
	// An option can change a kernel's symbol, or which kernels the text defines, but not its line.
	entry := d.Entries[i]
	if len(other.Entries) != len(d.Entries) || other.Entries[i].Line != entry.Line {
		i = slices.IndexFunc(other.Entries, func(e Entry) bool { return FunctionName(e.Name) == FunctionName(entry.Name) })
	}
	if i < 0 {
		return nil
	}
	l, _ := other.Layout(i)
	return l
}

// reread gives the values of an option under which the arguments of k, which is Entries[i], lie otherwise.
// It reads the whole text once more for each value, so ask only where the text has a sign that the option matters.
func (d *Document) reread(i int, k *Kernel, option string, values []string) []alternative {
	var found []alternative
	for _, value := range values {
		if other := d.layoutWith(i, url.Values{option: {value}}); other != nil {
			found = appendEffect(found, value, argumentEffect(k.Layout, other))
		}
	}
	return found
}

// underGPUMacros gives the GPUs for which source declares other arguments, by asking the preprocessor for its GPU.
func (d *Document) underGPUMacros(i int, k *Kernel) []alternative {
	if k.setting("cpu").Origin != FromDefault {
		return nil
	}
	p := d.predicted
	if p.testedGPUs == nil {
		p.testedGPUs = d.gpusTestedFor(k.scenario.target)
	}
	if len(p.testedGPUs) == 0 || !d.mayRestOnTarget(i) {
		return nil
	}
	return d.reread(i, k, "cpu", p.testedGPUs)
}

// mayRestOnTarget reports whether the macros of another GPU, host or C++ version could change Entries[i].
func (d *Document) mayRestOnTarget(i int) bool {
	return d.kernels == nil || d.kernels.MayRestOnTarget(i)
}

// gpusTestedFor picks one GPU for each way in which the GPU macros of the text can differ from those of the shown target.
func (d *Document) gpusTestedFor(shown target.Target) []string {
	const most = 6
	picked, candidates := []string{}, slices.Clone(otherGPUs)
	for _, gpu := range target.GPUs {
		candidates = append(candidates, gpu.Name)
	}
	seen := map[string]bool{d.reading.GPUMacros(shown.GPU): true}
	for _, name := range candidates {
		gpu, _ := target.FindGPU(name)
		if macros := d.reading.GPUMacros(gpu); !seen[macros] && gpu.KnownTo(shown.Release.Version) && len(picked) < most {
			seen[macros], picked = true, append(picked, name)
		}
	}
	return picked
}
