package reads

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// Status says whether the chosen release gives a load its Fact.
type Status string

// The statuses.
const (
	Applies      Status = "applies"
	Maybe        Status = "maybe"         // only if earlier passes bring the load into the shape that is matched
	LaterRelease Status = "later_release" // from the modelled release Fact.Since on
	Written      Status = "written"       // the load's own !range, which stays
)

// Fact is the constant or range that the optimiser gives a load. Where it gives none, only Text is set.
type Fact struct {
	Constant *int64 `json:"constant,omitempty"`
	// Range is half-open, as !range is.
	Range *[2]int64 `json:"range,omitempty"`
	// Value spells the constant or range: "64", "[1, 4)".
	Value  string `json:"value,omitempty"`
	Status Status `json:"status,omitempty"`
	// Since is the first release that has a LaterRelease fact.
	Since int `json:"release,omitempty"`
	// LowerBound is the least grid_dims that the required workgroup size allows.
	LowerBound int    `json:"lower_bound,omitempty"`
	Text       string `json:"text"`
}

// Needs words what the fact waits for, or gives "" where it holds in the chosen release.
func (f Fact) Needs() string {
	switch f.Status {
	case LaterRelease:
		return "needs LLVM " + strconv.Itoa(f.Since)
	case Maybe:
		return "needs clean-up first"
	}
	return ""
}

// Spelled gives the value with its lower bound: "= 64", "in [2, 4), lower bound 2".
func (f Fact) Spelled() string {
	switch {
	case f.Constant != nil:
		return "= " + f.Value
	case f.Range == nil:
		return ""
	case f.LowerBound > 0:
		return "in " + f.Value + ", lower bound " + strconv.Itoa(f.LowerBound)
	}
	return "in " + f.Value
}

const (
	uniformAttribute = "uniform-work-group-size"
	groupsAttribute  = "amdgpu-max-num-workgroups"
)

func constant(value int64, text string) Fact {
	return Fact{Constant: &value, Value: strconv.FormatInt(value, 10), Status: Applies, Text: text}
}

func interval(low, high int64, text string) Fact {
	return Fact{Range: &[2]int64{low, high}, Value: fmt.Sprintf("[%d, %d)", low, high), Status: Applies, Text: text}
}

// needing marks a fact as one of a later release, unless the chosen one has the rule.
func (e *explainer) needing(rule target.Rule, f Fact) Fact {
	if !e.Target.Release.Has(rule) {
		f.Status, f.Since = LaterRelease, target.FirstWith(rule)
	}
	return f
}

func existingRange(load *kernel.Load) Fact {
	if load.Range == nil {
		return Fact{}
	}
	fact := interval(load.Range.Low, load.Range.High, "The load has this !range already, and it is kept.")
	fact.Status = Written
	return fact
}

// unchanged is the fact of a load that the pass leaves as it is.
func unchanged(load *kernel.Load, why string) Fact {
	if load.Range != nil {
		return existingRange(load)
	}
	return Fact{Text: why}
}

// optimise follows processUse of amdgpu-lower-kernel-attributes, for a load at the start of a slot.
// From code object v5 on it looks at the hidden block, and before that at the packet.
func (e *explainer) optimise(read *Read, load *kernel.Load, slot hidden.Slot, size int) {
	stem, axis := slot.Name, 0
	if last := len(stem) - 1; stem[last-1] == '_' {
		stem, axis = stem[:last-1], int(stem[last]-'x')
	}
	_, inHiddenBlock := hidden.Find(e.Target.CodeObject, "group_size_x")
	switch {
	case stem == "grid_size":
		read.Fact = existingRange(load)
		if size == slot.Size && load.Simple {
			read.Folds = e.gridSizeFolds(slot, inHiddenBlock)
		}
		return
	case stem == "workgroup_size" && inHiddenBlock:
		read.Fact = unchanged(load, "From code object v5 on, the optimiser looks for the group size only among the hidden arguments.")
	case !slices.Contains([]string{"workgroup_size", "group_size", "remainder", "block_count", "grid_dims"}, stem):
		read.Fact = existingRange(load)
	case !load.Simple:
		read.Fact = unchanged(load, "The optimiser leaves a volatile or atomic load alone.")
	case size > slot.Size || size < slot.Size && stem != "grid_dims":
		read.Fact = unchanged(load, fmt.Sprintf("The field has %d bytes and the load takes %d, so the optimiser leaves it alone.", slot.Size, size))
	case stem == "grid_dims":
		read.Fact = e.gridDims(load)
	case stem == "block_count":
		read.Fact = e.blockCount(load, axis)
		if e.uniform() {
			read.Folds = []string{fmt.Sprintf("Workgroups are uniform, so a test workgroup.id.%c < %s folds to true.", 'x'+axis, slot.Name)}
		}
	case stem == "remainder":
		read.Fact = e.remainder(load)
	default:
		read.Fact = e.groupSize(read, load, axis)
	}
	e.checkShape(&read.Fact, load)
}

func (e *explainer) uniform() bool {
	value, present := e.Function.Attrs[uniformAttribute]
	return value == "true" || present && e.Target.Release.Has(target.UniformByPresence)
}

func (e *explainer) gridSizeFolds(slot hidden.Slot, inHiddenBlock bool) []string {
	axis := slot.Name[len(slot.Name)-1:]
	switch {
	case !inHiddenBlock && e.uniform():
		return []string{"Workgroups are uniform, so umin(" + slot.Name + " - id * size, size) folds to the group size."}
	case inHiddenBlock && e.Target.Release.Has(target.FoldsGridOverGroup):
		return []string{"A udiv of it by the hidden group_size_" + axis + " becomes a load of block_count_" + axis + "."}
	}
	return nil
}

func (e *explainer) groupSize(read *Read, load *kernel.Load, axis int) Fact {
	required := e.Function.RequiredGroupSize
	integer, isInteger := load.Type.(*types.IntType)
	switch {
	case len(required) == 3 && isInteger:
		return constant(int64(required[axis])&(1<<integer.BitSize-1), "!reqd_work_group_size fixes it.")
	case len(required) == 3:
		read.flag(diag.Warnf(WrongTypeFold, "the optimiser replaces this `%s` with an integer constant, and the IR no longer verifies", read.Type).
			Try("Load it as i16."))
		return Fact{}
	case load.Base == kernel.DispatchPacket || !types.I16.Equal(load.Type) || load.Range != nil:
		return unchanged(load, "With !reqd_work_group_size an integer load of it would be a constant.")
	}
	return e.needing(target.HiddenRanges, interval(1, kernel.MaxGroupItems+1, "No workgroup is larger than 1024. With !reqd_work_group_size it would be a constant."))
}

func (e *explainer) remainder(load *kernel.Load) Fact {
	value, present := e.Function.Attrs[uniformAttribute]
	zero := constant(0, `"`+uniformAttribute+`" rules a partial workgroup out.`)
	switch {
	case e.uniform() && value == "false":
		zero.Text += ` This LLVM ignores the value "false" in text, and drops the attribute only when it reads bitcode.`
		return zero
	case e.uniform():
		return zero
	case present && value == "" && load.Range == nil:
		return e.needing(target.UniformByPresence, zero)
	case !types.I16.Equal(load.Type) || load.Range != nil:
		return unchanged(load, "Only an i16 load of it gets a range.")
	}
	return e.needing(target.HiddenRanges, interval(0, kernel.MaxGroupItems, `A partial workgroup is smaller than 1024. With "`+uniformAttribute+`"="true" it would be 0.`))
}

// blockCount follows annotateGridSizeLoadWithRangeMD.
func (e *explainer) blockCount(load *kernel.Load, axis int) Fact {
	most := uint64(0)
	if limits := strings.Split(e.Function.Attrs[groupsAttribute], ","); len(limits) == 3 {
		most, _ = strconv.ParseUint(strings.TrimSpace(limits[axis]), 0, 32)
	}
	switch {
	case most == 0 || most == math.MaxUint32:
		return unchanged(load, `No "`+groupsAttribute+`" bounds it.`)
	case !types.I32.Equal(load.Type):
		return unchanged(load, "Only an i32 load of it gets a range.")
	}
	fact := interval(1, int64(most)+1, `"`+groupsAttribute+`" bounds it.`)
	replaces := e.Target.Release.Has(target.BlockCountRange) && !e.Target.Release.Has(target.HiddenRanges)
	switch {
	case load.Range != nil && replaces:
		fact.Text += " That replaces the load's own !range, even a stricter one."
	case load.Range != nil:
		return existingRange(load)
	}
	return e.needing(target.BlockCountRange, fact)
}

// gridDims follows annotateGridDimsLoadWithRangeMD. A launch may add dimensions of extent 1, so a required
// size only bounds their number. LLVM's pull request 185610 took the bound for the value, and 211285 mended that.
func (e *explainer) gridDims(load *kernel.Load) Fact {
	integer, isInteger := load.Type.(*types.IntType)
	if !isInteger {
		return unchanged(load, "Only an integer load of it gets a range.")
	} else if integer.BitSize < 3 {
		return unchanged(load, "A load of fewer than 3 bits cannot hold the range's end, 4, so it gets none.")
	}
	least := 0
	if required := e.Function.RequiredGroupSize; len(required) == 3 {
		for least = 3; least > 1 && required[least-1] == 1; {
			least--
		}
	}
	onlyBounded := least == 1 || least == 2
	overFolds := e.Target.Release.Has(target.HiddenRanges) && !e.Target.Release.Has(target.BoundsGridDims)
	anyCount := interval(int64(max(least, 1)), 4, "A launch has 1, 2 or 3 dimensions.")
	var fact Fact
	switch {
	case least == 3:
		fact = e.needing(target.HiddenRanges, constant(3, "The required size in Z is not 1, so the launch has three dimensions."))
	case onlyBounded && overFolds:
		fact = constant(int64(least), "This LLVM takes the lower bound for the value, which is wrong for a launch with more dimensions.")
	case load.Range != nil:
		fact = existingRange(load)
	case onlyBounded:
		fact = e.needing(target.BoundsGridDims, anyCount)
	default:
		fact = e.needing(target.HiddenRanges, anyCount)
	}
	fact.LowerBound = least
	if onlyBounded {
		fact.Text += fmt.Sprintf(" !reqd_work_group_size gives only the lower bound %d, since a launch may add dimensions of extent 1."+
			" LLVM's pull request 185610 folded the load to %d; 211285 fixed that as a miscompile.", least, least)
	}
	return fact
}

// checkShape weakens a fact where the pass alone may not find the load. It looks one
// getelementptr deep, wants one use of that, and replaces one load of each field.
func (e *explainer) checkShape(fact *Fact, load *kernel.Load) {
	var obstacle string
	switch {
	case fact.Status == "" || fact.Status == Written:
		return
	case load.Steps > 1 || load.Rerouted:
		obstacle = "its address is built in one step"
	case load.Steps == 1 && !load.SoleUser:
		obstacle = "nothing else uses its address"
	case load.Steps == 0 && load.Uses != 1:
		obstacle = "it has exactly one use"
	case fact.Constant != nil && e.repeats[place{load.Base, load.Offset}] > 1:
		obstacle = "it is the only load of the field"
	default:
		return
	}
	fact.Text += " The pass is sure to find the load only once " + obstacle + ", which earlier passes may bring about."
	if fact.Status == Applies {
		fact.Status = Maybe
	}
}
