package engine

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// adoptOptions lets a side that only assumes an option take it from the other side's input. It changes the Documents,
// so that what is drawn of them afterwards agrees with the verdict.
// What the user chose for one side alone stays there: that is how one kernel is compared under two targets.
func adoptOptions(documents [2]*Document) {
	if documents[Old] == nil || documents[New] == nil {
		return
	}
	var samples [2]*Kernel
	for side, d := range documents {
		samples[side] = d.sample()
		if samples[side] == nil {
			return
		}
	}
	for side, d := range documents {
		d.adopt(samples[side], samples[1-side])
	}
}

// sample gives a chosen kernel that stands for the Document, or nil. Of a file for several GPUs it prefers one for the default.
func (d *Document) sample() *Kernel {
	chosen, _ := d.chosenKernels() // the comparison reports the fault
	usual := d.Options.Defaults.Resolved().CPU
	first := max(0, slices.IndexFunc(chosen, func(i int) bool { return builtFor(d.Entries[i].CPU, usual) }))
	for _, i := range chosen[first:] {
		if k, err := d.layOut(i); err == nil {
			return k
		}
	}
	return nil
}

// adopt takes the options that own has by default and that other's input states.
func (d *Document) adopt(own, other *Kernel) {
	options := d.Options
	for _, option := range AllOptions() {
		theirs, trial := other.setting(option.Name), options
		if own.setting(option.Name).Origin != FromDefault || !isAdoptable(theirs) {
			continue
		}
		// A compiled file can state a value that nothing can be predicted for.
		if option.Set(&trial, theirs.Value) == nil && trial.Validate() == nil {
			options = trial
			options.adopted = options.adopted.with(option.Name)
		}
	}
	if options.adopted == d.Options.adopted {
		return
	}
	if d.Has(IsIR) { // no option bears on how it is read
		d.Options, d.predicted.options = options, options
	} else if again, err := openText(d.Text, options); err == nil {
		again.Notes, again.MaxFields = d.Notes, d.MaxFields
		*d = *again
	}
}

func isAdoptable(s Setting) bool {
	isStated := s.Origin == Fixed || s.Origin == FromModule || s.Origin == FromRunLine
	if s.Name == "cpu" {
		_, known := target.FindGPU(s.Value)
		return isStated && known
	}
	return isStated && s.Value != "" && slices.Contains(assumable, s.Name)
}

// assumable lists the options whose default stands in for a fact. Preloading and inference are off unless asked for.
var assumable = []string{"cpu", "llvm", "code-object", "os"}

// optionSet has a bit for each of assumable.
type optionSet uint8

func (s optionSet) with(option string) optionSet { return s | 1<<slices.Index(assumable, option) }

func (s optionSet) has(option string) bool { return s.with(option) == s }

// comparedLayout is Layout with the assumptions, which a comparison shows too.
func (d *Document) comparedLayout(i int) (*layout.Layout, error) {
	d, _, i = d.origin(i)
	k, err := d.layOut(i)
	if err != nil {
		return nil, err
	}
	d.reader.assume(d, i, k)
	return k.Layout, nil
}
