package diff

import (
	"cmp"
	"fmt"
	"slices"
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
		if n := counts[status.words]; n > 0 && phrases == nil {
			phrases = append(phrases, diag.Count(n, "kernel")+" "+status.words)
		} else if n > 0 {
			phrases = append(phrases, fmt.Sprintf("%d %s", n, status.words))
		}
	}
	if n := counts[changedFile]; n > 0 {
		phrases = append(phrases, diag.Count(n, "file")+" "+changedFile)
	}
	gaps := moduleGaps(kernels)
	headline, advice := wording(impact, gaps, built)
	return outcome(impact, headline, strings.Join(phrases, ", "), advice, gaps)
}

const (
	changedFile    = "with other changes that a kernel may rest on"
	structDiffers  = "not matching the struct"
	structMatches  = "matching the struct"
	withoutLayouts = "not compared"
)

// status words a verdict for a count. Those without a verdict are special cases of one.
type status struct {
	verdict Verdict
	words   string
}

var statuses = [...]status{
	{"", structDiffers}, {HostChanged, "with other arguments"}, {"", "removed"}, {ReadsMore, "reading more"},
	{Undecided, "that may have other arguments"}, {HiddenChanged, "with another hidden part"}, {ReadsOther, "reading other bytes"},
	{RegistersChanged, "with other registers"}, {KernelAdded, "added"},
	{"", withoutLayouts}, {"", structMatches}, {NoKnownChange, "with no known change"}, {Same, "unchanged"},
}

// Status words a kernel's verdict for a count: "3 with other registers".
func (k *Kernel) Status() string {
	switch {
	case k.Presence != "":
		return k.Presence
	case k.IsFile:
		return changedFile
	case k.IsUnread() && !k.Verdict.Differs():
		return withoutLayouts
	case k.holdsStruct() && k.Verdict == HostChanged:
		return structDiffers
	case k.holdsStruct() && k.Verdict == Same:
		return structMatches
	}
	return statuses[slices.IndexFunc(statuses[:], func(s status) bool { return s.verdict == cmp.Or(k.Verdict, Same) })].words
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
