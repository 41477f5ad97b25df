package abi

import (
	"github.com/llir/llvm/ir/types"

	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// hiddenLoad is a load that the first stage could turn into a preloaded parameter.
type hiddenLoad struct {
	slot hidden.Slot
	// number is the slot's place among the preloadable ones.
	number int
	// index is the load's place in the kernel's Body.Loads, or -1 in an inlined function.
	index, line int
	// survives says whether it is likely to outlive llc's clean-up passes, and doubt why that is not certain, if it is not.
	survives bool
	doubt    string
}

// findHiddenLoads lists the loads that tryAllocHiddenArgPreloadSGPRs may find.
func (p *predictor) findHiddenLoads() (found []hiddenLoad) {
	for _, function := range p.inlined {
		uses := addressUses(function.Body)
		for i := range function.Body.Loads {
			load := &function.Body.Loads[i]
			number := exactSlot(load)
			if number < 0 {
				continue
			}
			candidate := hiddenLoad{slot: hidden.Preloadable()[number], number: number, index: i, line: load.Line}
			candidate.survives, candidate.doubt = p.survives(function, load, &uses[number])
			if function != p.function {
				candidate.index = -1
			}
			found = append(found, candidate)
		}
	}
	return found
}

// slotAt gives the preloadable field that starts where a load does, or -1, as getHiddenArgFromOffset does.
func slotAt(load *kernel.Load) int {
	if load.Base == kernel.ImplicitArgs && !load.Variable && !load.InCallee {
		for number, slot := range hidden.Preloadable() {
			if slot.Offset == load.Offset {
				return number
			}
		}
	}
	return -1
}

// exactSlot gives the preloadable field that a simple load reads with that field's own type, or -1.
func exactSlot(load *kernel.Load) int {
	number := slotAt(load)
	integer, isInteger := load.Type.(*types.IntType)
	hasItsType := number >= 0 && isInteger && int(integer.BitSize) == 8*hidden.Preloadable()[number].Size
	if !hasItsType || !load.Simple {
		return -1
	}
	return number
}

// addressUse sums up the loads at one offset, whose getelementptrs llc merges into one.
type addressUse struct {
	last *kernel.Load
	// mixed says that some of them do not qualify.
	mixed bool
}

func addressUses(body *kernel.Body) (uses [9]addressUse) {
	for i := range body.Loads {
		load := &body.Loads[i]
		isDeleted := load.Uses == 0 && load.Simple && !body.Cut
		if number := slotAt(load); number >= 0 && !isDeleted {
			uses[number].last = load
			uses[number].mixed = uses[number].mixed || exactSlot(load) < 0
		}
	}
	return uses
}

// survives says whether a load is likely to be found, and why that is in doubt, if it is.
// The pass looks at every load of the pointer itself, but at only the last user of a getelementptr.
func (p *predictor) survives(function *kernel.Function, load *kernel.Load, use *addressUse) (likely bool, doubt string) {
	if !p.isOptimised() {
		isExaminedUser := load.Steps == 1 && load.LastUser && !load.Rerouted
		return load.Steps == 0 || isExaminedUser, ""
	}
	body := function.Body
	switch {
	case load.Uses == 0 && !body.Cut:
		return false, ""
	case load.Dead:
		return false, "it is unreachable, or nothing with an effect depends on it, and llc may remove it first"
	case load.Rerouted:
		return false, "its address passes through a select, a cast, a stack slot or a call, which llc may simplify first"
	case load.Moves > 1:
		return p.target.Release.Has(target.MergesOffsetChains), "its address comes from a chain of getelementptrs, which llc may merge first"
	case load.Moves == 0:
		return true, ""
	case use.mixed && (body.Branches || function != p.function):
		return use.last == load, "other loads share its address, and llc examines only one of them"
	case !load.LastUser && use.last == load:
		return false, "its address has a later use, and llc examines only one use"
	}
	return use.last == load, ""
}
