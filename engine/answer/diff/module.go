package diff

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Entry identifies a kernel within an input. A library can hold one symbol for several GPUs.
type Entry struct{ Symbol, CPU, File string }

// Match pairs the kernels of two inputs, in the new order and then what was removed. It goes by symbol,
// and then by name, since a mangled symbol changes with the parameters and source code has none.
// A pair holds the old and the new index, with -1 where a side lacks the kernel.
// plain gives a symbol's name with its template arguments, and without its parameters.
func Match(before, after []Entry, plain func(symbol string) string) [][2]int {
	function := func(e Entry) string { return strings.ReplaceAll(plain(e.Symbol), " ", "") }
	p := newPairing(before, after)
	p.joinInOrder(func(e Entry) string { return e.Symbol + "\n" + e.CPU + "\n" + e.File })
	p.joinInOrder(func(e Entry) string { return e.Symbol })
	p.joinUnique(func(e Entry) string { return function(e) + "\n" + e.CPU + "\n" + e.File })
	p.joinUnique(function)
	// Template arguments are spelled in many ways, but only a template's sole instance can do without them.
	if p.bothHaveLeftovers() {
		sole := newPairing(before, after).joinUnique(func(e Entry) string { return templateName(plain(e.Symbol)) })
		for i, j := range sole.ofOld {
			if j != unmatched {
				p.join(i, j)
			}
		}
	}
	return p.pairs()
}

func templateName(name string) string {
	name, _, _ = strings.Cut(name, "<")
	return name
}

// Summarise gives the verdict on a whole input.
func Summarise(kernels []*Kernel) Outcome {
	if len(kernels) == 1 {
		return kernels[0].Outcome
	}
	impact, built := Same, false
	counts := map[string]int{}
	for _, k := range kernels {
		impact, built = worse(impact, k.Verdict), built || k.New != nil && k.New.Built
		counts[k.Status()]++
	}
	var phrases []string
	for _, status := range statuses {
		if n := counts[status]; n > 0 && phrases == nil {
			phrases = append(phrases, diag.Count(n, "kernel")+" "+status)
		} else if n > 0 {
			phrases = append(phrases, fmt.Sprintf("%d %s", n, status))
		}
	}
	if n := counts[changedFile]; n > 0 {
		phrases = append(phrases, diag.Count(n, "file")+" "+changedFile)
	}
	gaps := moduleGaps(kernels)
	headline, advice := wording(impact, gaps, built)
	return outcome(impact, headline, strings.Join(phrases, ", "), advice, gaps)
}

const changedFile = "with other changes that a kernel may rest on"

var statuses = [...]string{
	"not matching the struct", "with other arguments", "removed", "reading more", "that may have other arguments",
	"with another hidden part", "reading other bytes", "with other registers", "added",
	"not compared", "matching the struct", "with no known change", "unchanged",
}

// Status words a kernel's verdict for a count: "3 with other registers".
func (k *Kernel) Status() string {
	switch {
	case k.Presence != "":
		return k.Presence
	case k.IsFile:
		return changedFile
	case k.Verdict == Undecided:
		return "that may have other arguments"
	case k.IsUnread() && !k.Verdict.Differs():
		return "not compared"
	case k.Verdict == KernelAdded:
		return "added"
	case k.holdsStruct() && k.Verdict == HostChanged:
		return "not matching the struct"
	case k.holdsStruct() && k.Verdict == Same:
		return "matching the struct"
	case k.Verdict == HostChanged:
		return "with other arguments"
	case k.Verdict == ReadsMore:
		return "reading more"
	case k.Verdict == ReadsOther:
		return "reading other bytes"
	case k.Verdict == HiddenChanged:
		return "with another hidden part"
	case k.Verdict == RegistersChanged:
		return "with other registers"
	case k.Verdict == NoKnownChange:
		return "with no known change"
	}
	return "unchanged"
}

func (k *Kernel) holdsStruct() bool {
	return k.Old != nil && k.New != nil && k.Old.HostStruct != k.New.HostStruct
}

// moduleGaps counts the kernels' gaps by topic, and keeps the first cause of each.
func moduleGaps(kernels []*Kernel) []Gap {
	var gaps []Gap
	counts := map[layout.Topic]int{}
	for _, k := range kernels {
		for _, gap := range k.Gaps {
			counts[gap.Topic]++
			if counts[gap.Topic] == 1 {
				gaps = append(gaps, gap)
			}
		}
	}
	for i, gap := range gaps {
		gaps[i].What = topicWords(gap.Topic)
		if gap.Topic != GapLines {
			gaps[i].What += " in " + diag.Count(counts[gap.Topic], "kernel")
		}
	}
	return gaps
}
