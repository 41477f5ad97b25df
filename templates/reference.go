package templates

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/present"
)

// hiddenRow is one hidden argument in the oldest code object version and in the newest.
type hiddenRow struct {
	hidden.Slot
	// old is its slot in the oldest version, if it has one.
	old    hidden.Slot
	hasOld bool
}

func hiddenRows() []hiddenRow {
	var rows []hiddenRow
	for _, slot := range hidden.Slots(slices.Max(target.CodeObjects)) {
		old, hasOld := hidden.Find(slices.Min(target.CodeObjects), slot.Name)
		rows = append(rows, hiddenRow{slot, old, hasOld})
	}
	return rows
}

func (row *hiddenRow) oldOffset() string {
	if !row.hasOld {
		return "none"
	}
	return present.Relative(row.old.Offset)
}

// listed words the condition, and is empty where there is none.
func (row *hiddenRow) listed() string {
	if row.Condition == hidden.Always && row.Input == 0 {
		return ""
	}
	text := "Listed " + row.ListedWhen() + "."
	if row.hasOld && row.old.Condition != row.Condition {
		text += " In v4, " + row.old.ListedWhen() + "."
	}
	return text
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

// gpuColumns heads the cells of gpuCells.
var gpuColumns = [...]string{"LLVM", "Preloads", "User SGPRs", "Scratch", "Work-item ids", "Workgroup ids", "Wave"}

func gpuCells(gpu target.GPU) [len(gpuColumns)]string {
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
	return [...]string{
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
