package builtin

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
)

// The offsets of setup, workgroup_size_x and grid_size_x in HSA's kernel dispatch packet.
const (
	packetSetup     = 2
	packetGroupSize = 4
	packetGrid      = 12
)

type bodyWriter struct {
	kernel.Body
	codeObject, line int
	// fixedGroupSize is reqd_work_group_size. clang folds the load from the packet, and leaves that of a hidden field.
	fixedGroupSize bool
}

// Body gives the record that the IR reader would make of the optimised code.
func (u Uses) Body(codeObject int, fixedGroupSize bool) *kernel.Body {
	w := &bodyWriter{codeObject: codeObject, fixedGroupSize: fixedGroupSize}
	for _, each := range slices.SortedStableFunc(slices.Values(u), func(a, b use) int { return cmp.Compare(a.line, b.line) }) {
		b := builtins[each.row]
		w.line = each.line
		for axis := range len(axisNames) {
			if axis == each.axis || b.axis == allAxes {
				w.addAlongAxis(b.effect, axis)
			}
		}
		w.addOthers(b)
	}
	return &w.Body
}

func (w *bodyWriter) addAlongAxis(e effect, axis int) {
	name := axisNames[axis : axis+1]
	if e&localID != 0 {
		w.call("llvm.amdgcn.workitem.id."+name, nil)
	}
	if e&groupID != 0 {
		w.call("llvm.amdgcn.workgroup.id."+name, nil)
	}
	if e&groupCount != 0 && !w.loadHidden("block_count_"+name) {
		e |= packetGridSize | groupSize
	}
	if e&groupSize != 0 && !w.loadHidden("group_size_"+name) && !w.fixedGroupSize {
		w.load(kernel.DispatchPacket, packetGroupSize+2*axis, 2)
	}
	if e&packetGridSize != 0 {
		w.load(kernel.DispatchPacket, packetGrid+4*axis, 4)
	}
	if e&globalOffset != 0 {
		w.loadHidden("global_offset_" + name)
	}
}

func (w *bodyWriter) addOthers(b builtin) {
	switch b.effect {
	case dispatchPointer:
		w.call(kernel.DispatchIntrinsic, nil)
	case queuePointer:
		w.call("llvm.amdgcn.queue.ptr", nil)
	case hiddenPointer:
		w.call(kernel.ImplicitArgsIntrinsic, nil)
	case traps:
		w.call("llvm.trap", nil)
	case dynamicLDS:
		w.LDS, w.DynamicLDS = w.line, w.line
	case indirectCall:
		w.IndirectCall = w.line
	case opaque:
		w.call(b.name, &kernel.Function{Name: b.name})
	default:
		if b.effect&gridDims != 0 && !w.loadHidden("grid_dims") {
			w.load(kernel.DispatchPacket, packetSetup, 2)
		}
	}
}

func (w *bodyWriter) call(name string, callee *kernel.Function) {
	if !slices.ContainsFunc(w.Calls, func(known kernel.Call) bool { return known.Name == name }) {
		w.Calls = append(w.Calls, kernel.Call{Name: name, Callee: callee, Line: w.line})
	}
}

// loadHidden reports false where the code object version has no such field.
func (w *bodyWriter) loadHidden(name string) bool {
	for _, slot := range hidden.Slots(w.codeObject) {
		if slot.Name == name {
			w.load(kernel.ImplicitArgs, slot.Offset, slot.Size)
			return true
		}
	}
	return false
}

func (w *bodyWriter) load(base kernel.Base, offset, bytes int) {
	if slices.ContainsFunc(w.Loads, func(known kernel.Load) bool { return known.Base == base && known.Offset == offset }) {
		return
	}
	w.call([...]string{kernel.ImplicitArgs: kernel.ImplicitArgsIntrinsic, kernel.DispatchPacket: kernel.DispatchIntrinsic}[base], nil)
	steps := min(offset, 1)
	w.Loads = append(w.Loads, kernel.Load{
		Line: w.line, Base: base, Offset: offset, Type: types.NewInt(uint64(8 * bytes)),
		Simple: true, Steps: steps, Moves: steps, SoleUser: true, LastUser: true, Uses: 1,
	})
}
