package templates

import (
	"net/url"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/target"
)

// alternative is a second side for the kernel on show. Its fields replace those of the first.
type alternative struct{ label, fields string }

func (in *Input) alternatives() []alternative {
	var list []alternative
	add := func(label, name, value string) {
		list = append(list, alternative{label, url.Values{name: {value}}.Encode()})
	}
	if in.kind().Has(engine.HostSide) {
		add("a kernel", "source", "")
		return list
	}
	current := in.Kernel.Target
	// A GPU of each kind: CDNA 3 preloads, CDNA 2 does so after more user SGPRs, and RDNA 3 cannot.
	gpus := []string{"gfx942", "gfx90a", "gfx1100"}
	if in.kind().Has(engine.Compiled) {
		gpus = nil
	}
	for _, gpu := range gpus {
		if gpu != current.CPU {
			add(gpu, "cpu", gpu)
		}
	}
	for _, release := range target.Releases {
		if version := strconv.Itoa(release.Version); current.LLVM != 0 && release.Version != current.LLVM {
			add("LLVM "+version, "llvm", version)
		}
	}
	return append([]alternative{{label: "an edit"}}, list...)
}
