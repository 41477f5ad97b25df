package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// The tables that the engine answers from, as the reference shows them.

// HiddenTable lists each hidden argument, with its place in the oldest code object version and in the newest.
func HiddenTable() Table {
	t := Table{Columns: []Column{FieldColumn, {Title: "v4"}, {Title: "v5, v6"}, TypeColumn, {Title: "Meaning"}}}
	for _, slot := range hidden.Slots(slices.Max(target.CodeObjects)) {
		old, hasOld := hidden.Find(slices.Min(target.CodeObjects), slot.Name)
		oldOffset, meaning := Quiet.Of("none"), Normal.Of(slot.Meaning)
		if hasOld {
			oldOffset = Code.Of(Relative(old.Offset))
		}
		if slot.Condition != hidden.Always || slot.Input != 0 {
			meaning.Aside = "Listed " + slot.ListedWhen() + "."
			if hasOld && old.Condition != slot.Condition {
				meaning.Aside += " In v4, " + old.ListedWhen() + "."
			}
		}
		cells := []Phrase{Name(slot.Name, layout.Hidden, ""), oldOffset, Code.Of(Relative(slot.Offset)), Code.Of(slot.Type), meaning}
		t.Rows = append(t.Rows, TableRow{ID: slot.Name, Cells: cells})
	}
	return t
}

// UserSGPRTable lists the inputs in the order of their registers.
func UserSGPRTable() Table {
	t := Table{Columns: titled("Input", "SGPRs", "Meaning")}
	for _, input := range &layout.UserInputs {
		cells := []Phrase{Code.Of(input.Name), number(input.SGPRs), {Text: input.Meaning, Aside: enabledWhen(input)}}
		t.Rows = append(t.Rows, TableRow{ID: "sgpr-" + input.Name, Cells: cells})
	}
	return t
}

func enabledWhen(input layout.UserInput) string {
	switch input.Name {
	case "private_segment_buffer":
		return "Present on GPUs that reach scratch through a buffer."
	case layout.KernargSegmentPtr:
		return "Present if the kernel has any argument, explicit or hidden."
	case "private_segment_size":
		return "llc never enables it."
	case "flat_scratch_init":
		return `Present from gfx7 on where flat scratch is not architected, unless the kernel has "` + input.Input.Attribute() + `". See the LLVM releases.`
	}
	return `Present unless the kernel has "` + input.Input.Attribute() + `".`
}

// GPUTable lists the GPUs, the newest first.
func GPUTable() Table {
	t := Table{Columns: titled("GPU", "LLVM", "Preloads", "User SGPRs", "Scratch", "Work-item ids", "Workgroup ids", "Wave")}
	for _, gpu := range slices.Backward(target.GPUs) {
		cells := []Phrase{{Text: gpu.Name, Tone: Code, Aside: gpuAside(gpu)}}
		for _, fact := range gpuFacts(gpu) {
			cells = append(cells, Normal.Of(fact))
		}
		t.Rows = append(t.Rows, TableRow{ID: gpu.Name, Cells: cells})
	}
	return t
}

func gpuFacts(gpu target.GPU) []string {
	var known []target.Release
	for _, release := range target.Releases {
		if gpu.KnownTo(release.Version) {
			known = append(known, release)
		}
	}
	newest := known[len(known)-1]
	releases := strconv.Itoa(known[0].Version)
	if len(known) > 1 {
		releases += "–" + strconv.Itoa(newest.Version)
	}
	most := target.Target{GPU: gpu, Release: newest}.MaxUserSGPRs()
	limit := strconv.Itoa(most)
	if oldest := (target.Target{GPU: gpu, Release: known[0]}).MaxUserSGPRs(); oldest != most {
		limit += " (" + strconv.Itoa(oldest) + " in LLVM " + strconv.Itoa(known[0].Version) + ")"
	}
	if gpu.Has(target.PadsUserSGPRs) {
		limit += ", padded"
	}
	preloads := either(gpu.Has(target.KernargPreload), "yes", "no")
	if board := gpu.BoardWithoutPreload(); board != "" {
		preloads += ", except the " + board
	}
	return []string{
		releases, preloads, limit,
		either(gpu.Has(target.ArchitectedFlatScratch), "architected", "buffer"),
		either(gpu.Has(target.PackedWorkItemIDs), "packed in v0", "v0, v1, v2"),
		either(gpu.Has(target.ArchitectedSGPRs), "TTMPs", "SGPRs"),
		either(gpu.Has(target.Wave32), "32", "64"),
	}
}

func gpuAside(gpu target.GPU) string {
	words := slices.Clone(gpu.Aliases)
	if gpu.Products != "" {
		words = append(words, gpu.Products)
	}
	if gpu.Has(target.NeedsV6) {
		words = append(words, "needs v6")
	}
	return strings.Join(words, ", ")
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// ReleaseTable has a column for each LLVM release.
func ReleaseTable() Table {
	t := Table{Columns: titled("Behaviour")}
	for _, release := range target.Releases {
		t.Columns = append(t.Columns, Column{Title: "LLVM " + strconv.Itoa(release.Version)})
	}
	addRow := func(what string, fact func(target.Release) string) {
		cells := []Phrase{Normal.Of(what)}
		for _, release := range target.Releases {
			cells = append(cells, Normal.Of(fact(release)))
		}
		t.add(cells...)
	}
	addRow("Nearest ROCm", func(r target.Release) string { return cmp.Or(r.ROCm, "none yet") })
	addRow("Checked against", func(r target.Release) string { return cmp.Or(r.Snapshot, "the release") })
	addRow("Default code object", func(r target.Release) string { return "v" + strconv.Itoa(r.CodeObject) })
	for _, row := range releaseRules {
		addRow(row.what, func(r target.Release) string { return either(r.Has(row.rule), row.yes, row.no) })
	}
	return t
}

// releaseRules words the behaviours that move a register.
var releaseRules = []struct {
	rule          target.Rule
	what, yes, no string
}{
	{target.HiddenPreload, "Preloads hidden arguments", "yes", "no"},
	{target.PreloadPass, "The preload count is applied by", "llc", "the attributor"},
	{target.ReservesLDSKernelID, "Holds one SGPR back from preloading", "yes", "no"},
	{target.QueuePtrOnlyInV4, "The queue pointer gets SGPRs in", "v4 only", "every version"},
	{target.FlatScratchInitByAttribute, "Flat scratch init is present", "unless declined", "with allocas or calls"},
	{target.ClusterIDs, "A workgroup id stays on until its cluster id is off too", "yes", "no"},
	{target.LoadingPrologue, "On firmware that does not preload, the kernel", "loads instead", "traps"},
}

// ReleaseHint places a release for those who know ROCm.
func ReleaseHint(release target.Release) string {
	return either(release.ROCm == "", "in development, as in "+release.Snapshot, "nearest ROCm: "+release.ROCm)
}
