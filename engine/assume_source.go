package engine

import (
	"cmp"
	"fmt"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
)

// HostABIs lists the values of the host-abi option, the default first.
var HostABIs = []string{ctype.Linux: "linux", ctype.Windows: "windows"}

// Standards lists the values of the std option.
func Standards() []string {
	names := make([]string, len(source.Standards))
	for i, standard := range source.Standards {
		names[i] = standard.Name
	}
	return names
}

func (o Options) validateHost() error {
	if o.HostABI != "" && !slices.Contains(HostABIs, o.HostABI) {
		return badOption("host-abi", o.HostABI, diag.List(HostABIs, "or"))
	}
	if _, known := source.FindStandard(o.Std); o.Std != "" && !known {
		return badOption("std", o.Std, diag.List(Standards(), "or"))
	}
	return nil
}

// forSource gives the options that any source is read under. OpenCL has no host compiler to follow.
func (o Options) forSource(language ctype.Language) source.Options {
	options := source.Options{Language: language, Define: o.Define, Build: o.home.build()}
	if language != ctype.OpenCL {
		options.ABI, options.Std = ctype.ABI(slices.Index(HostABIs, cmp.Or(o.HostABI, HostABIs[0]))), o.Std
	}
	return options
}

// settleHost gives a kernel of C++ source its settings. Layout-only text is in doubt under others than its author's.
func (k *Kernel) settleHost(o Options, reading *source.Reading) {
	if read := reading.Options; read.Language != ctype.OpenCL {
		_, abiOrigin := firstSet(o.HostABI, "", "", "")
		_, stdOrigin := firstSet(o.Std, "", "", "")
		k.Settings = append(k.Settings, Setting{"host-abi", HostABIs[read.ABI], abiOrigin}, Setting{"std", read.Standard().Name, stdOrigin})
	}
	for _, authors := range reading.Authors() {
		now := k.setting(authors.Option).Value
		if now != "" && now != authors.Value {
			k.AddDoubt(layout.Doubt{Topic: layout.TopicArguments, Certainty: layout.Estimated, Cause: fmt.Sprintf(
				"This layout-only text was made with %.20s %.20s. With %s, the full source may give other sizes.", authors.Option, authors.Value, now)})
		}
	}
}

// assumeHost records on k, which is Entries[i], the defaults for the host's compiler that decide its arguments.
func (d *Document) assumeHost(i int, k *Kernel) {
	if carried := d.reading.Authors(); carried != nil {
		k.assumeAsAuthor(carried)
		return
	}
	if abi := k.setting("host-abi"); abi.Origin == FromDefault && d.mayRestOnHost(i) {
		k.Assume(assumption("host-abi", "Host", abi.Value, "", d.reread(i, k, "host-abi", HostABIs[1:])))
	}
	if std := k.setting("std"); std.Origin == FromDefault && d.reading.TestsStandard() && d.mayRestOnTarget(i) {
		// Few build as C++11 now, so it is not worth another reading.
		others := d.reread(i, k, "std", Standards()[1:])
		others = slices.CompactFunc(others, func(a, b alternative) bool { return a.effect == b.effect })
		k.Assume(assumption("std", "Standard", std.Value, "", others))
	}
}

func (d *Document) mayRestOnHost(i int) bool {
	return d.reading.HasHostTypes() || d.reading.TestsHost() && d.mayRestOnTarget(i)
}

// assumeAsAuthor takes what layout-only text carries over what can be worked out from that text.
func (k *Kernel) assumeAsAuthor(carried []layout.Assumption) {
	for _, authors := range carried {
		if k.setting(authors.Option) != (Setting{authors.Option, authors.Value, FromDefault}) {
			continue
		}
		if own := slices.Index(k.Assumed, authors.Option); own >= 0 {
			k.Assumptions[own] = authors
		} else {
			k.Assume(authors)
		}
	}
}

// authorsAssumptions gives what the reader of a source's layout-only text could not work out again:
// the host that it was made for, and what other defaults would do to the full source.
func (d *Document) authorsAssumptions(i int) []layout.Assumption {
	if d.reading == nil {
		return nil
	}
	if carried := d.reading.Authors(); carried != nil {
		return carried
	}
	k, err := d.reader.kernel(i)
	if err != nil {
		return nil
	}
	if byMacros := d.underGPUMacros(i, k); byMacros != nil {
		k.Assume(k.assumedGPU(byMacros))
	}
	d.assumeHost(i, k)
	if abi := k.setting("host-abi"); abi.Value != "" && !slices.Contains(k.Assumed, abi.Name) {
		k.Assumptions = append(k.Assumptions, layout.Assumption{Option: abi.Name, Value: abi.Value})
	}
	return k.Assumptions
}
