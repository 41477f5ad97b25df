package llvmir

import (
	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
)

// maxUseLines bounds the lines that are kept for one parameter.
const maxUseLines = 8

// resolveBody turns a body's index into its records.
func (r *reader) resolveBody(f *function) {
	b := &f.body
	body := &kernel.Body{Cut: b.cut, Branches: b.branches}
	f.Body = body
	if b.start == 0 {
		return
	}
	for i := range f.Params {
		p := &f.Params[i]
		for _, at := range r.usesOf(b, f.paramNames[i]) {
			if line, n := r.line(at), len(p.UsedOn); n == 0 || n < maxUseLines && p.UsedOn[n-1] != line {
				p.UsedOn = append(p.UsedOn, line)
			}
		}
	}
	if b.indirectCall != 0 {
		body.IndirectCall = r.line(b.indirectCall)
	}
	r.resolveGlobals(f)
	r.resolveCasts(b, body)
	for _, at := range b.allocas {
		body.Allocas = append(body.Allocas, kernel.Alloca{Line: r.line(at), Stays: f.IsKernel() && r.allocaStays(b, at)})
	}
}

func (r *reader) resolveGlobals(f *function) {
	body := f.Body
	tracker := pointerTracker{reader: r, index: &f.body, body: body}
	called := map[*entity]bool{}
	for _, use := range f.body.globals {
		if !use.called {
			r.resolveMention(f, use)
			continue
		}
		if base, ok := baseOf(use.name); ok {
			tracker.followBase(base, use.at)
		}
		if !called[use.entity] {
			called[use.entity] = true
			body.Calls = append(body.Calls, r.resolveCall(use))
		}
	}
	tracker.finish()
}

func (r *reader) resolveCall(use globalUse) kernel.Call {
	call := kernel.Call{Name: use.name, Line: r.line(use.at)}
	callee := use.entity
	for hops := 0; callee != nil && callee.function == nil && hops < 16; hops++ {
		callee = r.variable(callee).aliasee
	}
	if callee != nil && callee.function != nil {
		call.Callee = &callee.function.Function
	}
	// llc binds an OpenCL-style printf to the printf buffer, and adds !llvm.printf.fmts itself.
	if m := r.module; use.name == "printf" && (use.function == nil || !use.function.defined) && !m.isOpenMP {
		m.Printf = true
	}
	return call
}

func (r *reader) resolveMention(f *function, use globalUse) {
	if use.function != nil {
		use.function.AddressTaken, f.Body.NamesFunction = true, true
		return
	}
	body, v := f.Body, r.variable(use.entity)
	if v.inLDS && body.LDS == 0 {
		body.LDS = r.line(use.at)
	}
	if v.isDynamicLDS && (body.DynamicLDS == 0 || body.DynamicLDSIsDead) {
		body.DynamicLDS, body.DynamicLDSIsDead = r.line(use.at), !r.isLive(&f.body, use.at)
	}
}

func (r *reader) resolveCasts(b *bodyIndex, body *kernel.Body) {
	for _, at := range b.casts {
		var from types.Type
		if catch(func() { r.seek(at); from = r.parseType() }) != nil {
			continue
		}
		if vector, ok := from.(*types.VectorType); ok {
			from = vector.ElemType
		}
		if irtype.IsPointerTo(from, irtype.Private) && body.PrivateCast == 0 {
			body.PrivateCast = r.line(at)
		} else if irtype.IsPointerTo(from, irtype.Local) && body.LocalCast == 0 {
			body.LocalCast = r.line(at)
		}
	}
}

// allocaStays looks for a use that rules out promotion. Finding none proves nothing.
func (r *reader) allocaStays(b *bodyIndex, at int) bool {
	alloca := r.instructionAt(b, at)
	hasVariableCount := false
	_ = catch(func() {
		r.parseType()
		if r.accept(",") && r.startsType() {
			r.parseType()
			hasVariableCount = r.tok.kind == local
		}
	})
	if hasVariableCount {
		return r.isLive(b, at)
	}
	const maxPointers = 64
	pointers := []string{alloca.result}
	for i := 0; i < len(pointers) && i < maxPointers; i++ {
		for _, use := range r.usesOf(b, pointers[i]) {
			switch in := r.instructionAt(b, use); in.opcode {
			case "getelementptr", "bitcast", "addrspacecast":
				pointers = append(pointers, in.result)
			case "load", "store":
				if r.tok.text == "volatile" {
					return true
				}
			case "call":
				if callee := r.calleeBefore(use); callee != nil && !kernel.IsIntrinsic(callee.name) &&
					(callee.function == nil || !callee.function.defined || !callee.function.HasAttr("alwaysinline")) {
					return true
				}
			}
		}
	}
	return false
}

// calleeBefore gives the function that the current call instruction names before an operand, or nil.
func (r *reader) calleeBefore(operand int) *entity {
	for ; r.tok.start < operand; r.next() {
		if r.tok.kind == global {
			return r.symbol(r.tok.text)
		}
	}
	return nil
}
